import type { PinnedModule } from "../aws/apps/pins";
import { causeOf, UserError } from "../support/errors";
import { suggest } from "../support/suggest";
import type { Io } from "../toolkit/plan/events";
import { sandboxFolder } from "../sandbox/folder";
import { pinIfUnpinned, type Pinned, pinTunasync } from "../mirror/tunasync/pin";
import { loadSite } from "../mirror/site/load";
import type { Site } from "../mirror/site/model";
import { TunasyncPins } from "../mirror/tunasync/checksums";
import { selectStage } from "../mirror/site/select-stage";
import { type ProjectOptions, siteFileOf } from "./project";
import { hasHosts } from "../mirror/site/sorts";

export interface PinOptions extends ProjectOptions {
  /** Only the modules of these apps. Without it, every app's, and tunasync. */
  readonly apps?: readonly string[];
  /** Resolves modules afresh, and accepts an archive that differs from its pin. */
  readonly update?: boolean;
}

/** Records the site's tunasync release and its apps' remote modules in the lock file. */
export async function pin(options: PinOptions): Promise<Pinned & { readonly modules: PinnedModule[] }> {
  const { apps: named, update } = options;
  const site = loadSite(siteFileOf(options));
  const all = site.stages.flatMap(({ apps }) => apps);
  const names = [...new Set(all.map(({ name }) => name))];
  const stray = named?.find((name) => !names.includes(name));
  if (stray !== undefined) {
    const fix = names.length > 0 ? suggest(stray, names) : "Add it under apps in the site file.";
    throw new UserError("not-found", { message: `No stage has an app ${JSON.stringify(stray)}.`, fix });
  }

  const { pinApps } = await import("../aws/apps/pins");
  const lockFile = new TunasyncPins(site.file).lock.file;
  const chosen = all.filter(({ name }) => named?.includes(name) ?? true);
  const modules = await pinApps(lockFile, { all, chosen, update });
  const { archives, kept } = named ? { archives: [], kept: [] } : await pinTunasync(site, { update });
  return { lockFile, archives, kept, modules };
}

/** Pins a stage's tunasync if it is unpinned, and then returns the site reloaded. The sandbox stays offline, and has no hosts. */
export async function pinForRelease(
  site: Site,
  { stage: name, onEvent }: Io & { readonly stage?: string },
): Promise<Site | undefined> {
  if (sandboxFolder()) return undefined;
  const stage = selectStage(site, name);
  if (!hasHosts(stage)) return undefined;
  try {
    const pins = await pinIfUnpinned(site, stage);
    if (!pins) return undefined;
    const text = `Pinned tunasync. Commit ${[pins.lockFile, ...pins.kept].join(" and ")}.`;
    onEvent?.({ type: "message", level: "info", text });
  } catch (error) {
    // Hosts that install from the config bucket need the archive. Others may reach an address that this machine can't.
    if (!(error instanceof UserError) || stage.tunasync.archives) throw error;
    const text = `Can't pin tunasync, so every host is held to what the first one downloads: ${causeOf(error)}`;
    onEvent?.({ type: "message", level: "warning", text });
    return undefined;
  }
  return loadSite(site.file);
}
