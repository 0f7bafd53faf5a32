import { once } from "node:events";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { defaultSiteFile } from "../../operations/project";
import type { SandboxOptions } from "../../sandbox/sandbox";
import { portOption, siteOption } from "../options";

interface Flags {
  readonly site?: string;
  readonly stage?: string;
  readonly port?: number;
}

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

async function run([name, ...args]: string[], flags: Flags): Promise<void> {
  const { startSandbox } = await import("../../sandbox/sandbox");
  const { runCommand, ENDING_SIGNALS } = await import("../../sandbox/command");
  const { shellCommands } = await import("../../sandbox/environment");

  const site = flags.site ?? defaultSiteFile();
  const namesSite = flags.site !== undefined || site !== "site.yaml";
  const hasSite = namesSite || flags.stage !== undefined || existsSync(site);
  const sandbox = await startSandbox({
    ...(hasSite && (await needsOfSite(site, flags.stage))),
    port: flags.port,
  });
  const env = { ...sandbox.env, ...(namesSite && { MIRRORFORM_SITE: resolve(site) }) };
  try {
    if (name) {
      process.exitCode = await runCommand([name, ...args], { env });
    } else {
      const told = Promise.race(ENDING_SIGNALS.map((signal) => once(process, signal)));
      process.stdout.write(shellCommands(process.env, env));
      process.stderr.write(
        `The sandbox is up at ${sandbox.url}. Paste the above into a shell. Ctrl-C ends it.\n`,
      );
      await told;
    }
  } finally {
    await sandbox.stop();
  }
}

async function needsOfSite(site: string, stage: string | undefined): Promise<SandboxOptions> {
  const { loadSite } = await import("../../mirror/site/load");
  const { accountFor } = await import("../../sandbox/accounts");
  const loaded = loadSite(site);
  const account = accountFor(loaded, stage);
  if (loaded.stages.every(({ apps }) => apps.length === 0)) return account;
  const { providersOfApps } = await import("../../sandbox/apps");
  return { ...account, providers: await providersOfApps(loaded) };
}
