import type { Command } from "commander";
import type { PinnedModule } from "../../aws/apps/pins";
import { UserError } from "../../support/errors";
import { suggest } from "../../support/suggest";
import { defaultSiteFile } from "../../operations/project";
import type { Site } from "../../mirror/site/model";
import { jsonOption, repeated, siteOption } from "../options";
import { printResult } from "../output";

interface Flags {
  readonly site?: string;
  readonly app?: readonly string[];
  readonly update?: boolean;
  readonly json?: boolean;
}

export function register(program: Command): void {
  program
    .command("pin")
    .description("record the site's tunasync release and its apps' remote modules in the lock file")
    .addOption(siteOption())
    .option("--app <name>", "only this app's module; repeatable", repeated)
    .option("--update", "resolve modules afresh, and accept an archive that no longer matches its pin")
    .addOption(jsonOption())
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const [{ loadSite }, { TunasyncPins }, { pinTunasync }] = await Promise.all([
    import("../../mirror/site/load"),
    import("../../mirror/site/pins"),
    import("../../mirror/tunasync/pin"),
  ]);
  const site = loadSite(flags.site ?? defaultSiteFile());
  const lockFile = new TunasyncPins(site.file).lock.file;
  const modules = await pinModules(site, lockFile, flags);
  const { archives, kept } = flags.app ? { archives: [], kept: [] } : await pinTunasync(site, flags);
  const lines = [
    ...modules.flatMap(({ source, version, commit, changes }) => [
      `${version ?? commit}  ${source}`,
      ...changes.map(({ breaking, message }) => `  ${breaking ? "!" : "+"} ${message}`),
    ]),
    ...archives.map(({ sha256, url }) => `${sha256}  ${url}`),
  ];
  const advice =
    lines.length > 0 ? `Commit ${[lockFile, ...kept].join(" and ")}.` : "No remote module to pin.";
  printResult(flags, { lockFile, archives, kept, modules }, [...lines, advice].join("\n"));
}

async function pinModules(
  site: Site,
  lockFile: string,
  { app: named, update }: Flags,
): Promise<PinnedModule[]> {
  const all = site.stages.flatMap(({ apps }) => apps);
  const names = [...new Set(all.map(({ name }) => name))];
  const stray = named?.find((name) => !names.includes(name));
  if (stray !== undefined) {
    const fix = names.length > 0 ? suggest(stray, names) : "Add it under apps in the site file.";
    throw new UserError({ message: `no stage has an app ${JSON.stringify(stray)}.`, fix });
  }
  const { pinApps } = await import("../../aws/apps/pins");
  return pinApps(lockFile, { all, chosen: all.filter(({ name }) => named?.includes(name) ?? true), update });
}
