import type { Command } from "commander";
import { type CommonFlags, portOption, siteOption } from "../options";
import { aborted, endingSignal } from "../terminal";

export function register(program: Command): void {
  program
    .command("sandbox")
    .description("run a command against a local AWS emulator, or keep one up")
    .usage("[options] [-- COMMAND...]")
    .argument("[command...]", "without one, prints the environment to export and waits")
    .addOption(siteOption())
    .option("--stage <name>", "the stage whose account to emulate; needed when the site has several accounts")
    .addOption(portOption())
    // Without this, a forgotten -- would take --stage away from the command.
    .passThroughOptions()
    .action(run);
}

async function run([name, ...args]: string[], flags: CommonFlags): Promise<void> {
  const sandbox = await (await import("../../operations/sandbox")).sandbox(flags);
  try {
    if (name) {
      process.exitCode = await sandbox.run([name, ...args]);
    } else {
      const told = aborted(endingSignal());
      process.stdout.write(sandbox.exports);
      console.error(`The sandbox is up at ${sandbox.url}. Paste the above into a shell. Ctrl-C ends it.`);
      await told;
    }
  } finally {
    await sandbox.stop();
  }
}
