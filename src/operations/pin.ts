import { causeOf, UserError } from "../support/errors";
import type { Io } from "../toolkit/plan/events";
import { sandboxFolder } from "../sandbox/folder";
import { pinIfUnpinned } from "../mirror/tunasync/pin";
import { loadSite } from "../mirror/site/load";
import type { Site } from "../mirror/site/model";
import { selectStage } from "../mirror/site/stages";

/** Pins a stage's tunasync if it is unpinned, and then gives the site anew. The sandbox stays offline, and has no hosts. */
export async function pinForRelease(
  site: Site,
  { stage: name, onEvent }: Io & { readonly stage?: string },
): Promise<Site | undefined> {
  if (sandboxFolder()) return undefined;
  const stage = selectStage(site, name);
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
