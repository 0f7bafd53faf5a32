// The commands that keep a server up on this machine.
import type { Command } from "commander";
import { UserError } from "../../support/errors";
import { type CommonFlags, optionsOf, portOption, siteCommand, siteOption } from "../options";
import { printResult } from "../output";
import { aborted, endingSignal } from "../terminal";

export function addPreview(program: Command): void {
  siteCommand(
    program,
    "preview",
    "serve the portal, a local tree with nginx, and the on-demand mirrors, with no AWS",
  )
    .usage("--root <dir> [options]")
    .requiredOption("--root <dir>", "holds a folder for each full mirror, and keeps what the others fetch")
    .addOption(portOption())
    .option("--stage <name>", "serve only this stage's mirrors (default: those of every stage)")
    .action(runPreview);
}

async function runPreview(flags: CommonFlags & { readonly root: string }): Promise<void> {
  const { preview } = await import("../../operations/preview");
  // Heard from before nginx starts until the end, so that neither an early signal nor a second one strands it.
  const told = aborted(endingSignal()).then(() => true);
  const running = await preview({ ...optionsOf(flags), onLog: (text) => process.stderr.write(text) });
  try {
    const url = `${running.url}/`;
    printResult(flags, { url, mirrors: running.mirrors }, `Serving ${flags.root} at ${url} until Ctrl-C.`);
    if (!(await Promise.race([told, running.ended])))
      throw new UserError("program-failed", { message: "nginx ended unexpectedly." });
  } finally {
    await running.stop();
  }
}

export function addSandbox(program: Command): void {
  program
    .command("sandbox")
    .description("run a command against a local AWS emulator, or keep one up")
    .usage("[options] [-- COMMAND...]")
    .argument("[command...]", "without one, prints the environment to export and waits")
    .addOption(siteOption())
    .option("--stage <name>", "the stage whose account to emulate; needed when the site has several accounts")
    .addOption(portOption())
    .option("--online", "let on-demand mirrors reach upstreams that are not on this machine")
    // Without this, a forgotten -- would take --stage away from the command.
    .passThroughOptions()
    .action(runSandbox);
}

async function runSandbox(
  [name, ...args]: string[],
  flags: CommonFlags & { readonly online?: boolean },
): Promise<void> {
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
