import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { runCommand } from "../sandbox/command";
import { shellCommands } from "../sandbox/environment";
import { type SandboxOptions, startSandbox } from "../sandbox/sandbox";
import { type ProjectOptions, siteFileOf } from "./project";

export interface RunningSandbox {
  readonly url: string;
  /** The commands that point a shell at the sandbox. */
  readonly exports: string;
  /** Runs a command in the sandbox, and returns its exit status. */
  run(command: readonly [string, ...string[]]): Promise<number>;
  stop(): Promise<void>;
}

/** Starts a local AWS emulator with the account, zones and providers that the site needs, if there is one. */
export async function sandbox(
  options: ProjectOptions & Pick<SandboxOptions, "port" | "online">,
): Promise<RunningSandbox> {
  const { stage, port, online } = options;
  const file = siteFileOf(options);
  const namesSite = options.site !== undefined || file !== "site.yaml";
  const hasSite = namesSite || stage !== undefined || existsSync(file);
  const started = await startSandbox({ ...(hasSite && (await needsOfSite(file, stage))), port, online });
  const env = { ...started.env, ...(namesSite && { MIRRORFORM_SITE: resolve(file) }) };
  return {
    url: started.url,
    exports: shellCommands(process.env, env),
    run: (command) => runCommand(command, { env }),
    stop: () => started.stop(),
  };
}

async function needsOfSite(file: string, stage: string | undefined): Promise<SandboxOptions> {
  const { loadSite } = await import("../mirror/site/load");
  const { accountFor } = await import("../sandbox/accounts");
  const site = loadSite(file);
  const account = accountFor(site, stage);
  if (site.stages.every(({ apps }) => apps.length === 0)) return account;
  const { providersOfApps } = await import("../sandbox/apps");
  return { ...account, providers: await providersOfApps(site) };
}
