import { isOnDemand } from "../mirror/site/sorts";
import { commandLine } from "../mirror/tunasync/jobs/shell-quoting";
import { UserError } from "../support/errors";
import { type LocalSyncOptions, type LocalSyncResult, syncLocally } from "./mirror/local";
import { accessOf, mirrorOfSite, stageOfSite } from "./mirror/stage";
import type { SyncResult } from "./mirror/sync";
import { openProject, type StageOptions } from "./project";

export type { LocalSyncResult, SyncResult };

export interface SyncOptions extends StageOptions, Partial<Omit<LocalSyncOptions, "acceptCommand">> {
  readonly mirror: string;
  /** In a stage, also resumes a paused or disabled job, and ignores the worker's limit on concurrent syncs. */
  readonly force?: boolean;
}

/** Syncs a mirror now: on its stage's worker or, with `root`, on this machine. */
export async function sync(options: SyncOptions): Promise<SyncResult | LocalSyncResult> {
  const { root, force, dryRun } = options;
  if (root === undefined && dryRun)
    throw new UserError("invalid-argument", {
      message: "A stage's worker makes no dry run.",
      fix: "Add --root DIR to make one here.",
    });
  if (root !== undefined && force)
    throw new UserError("invalid-argument", {
      message: "--force is for a stage's worker, and does nothing with --root.",
      fix: "Remove it. To accept a smaller tree, pass --allow-data-loss.",
    });

  const project = await openProject(options);
  const stageName = root === undefined ? stageOfSite(project, options.stage).name : options.stage;
  const { stage, mirror } = mirrorOfSite(project, options.mirror, stageName);
  if (isOnDemand(mirror))
    throw new UserError("unsupported", {
      message: `${mirror.name} fetches on demand, and has nothing to sync.`,
      fix: "To try it on this machine, run mirrorform preview --root DIR.",
    });
  if (root !== undefined)
    return syncLocally(stage, mirror, { ...options, root, acceptCommand: localAcceptCommand(options) });

  const { syncMirror } = await import("./mirror/sync");
  const { withTarget } = await import("./target");
  return withTarget(
    project,
    stage.name,
    (target) => syncMirror(stage, accessOf(stage, target), mirror.name, options),
    options.signal,
  );
}

/** The command that repeats a sync on this machine, and accepts its loss. */
export function localAcceptCommand({ mirror, site, stage, root }: SyncOptions): string {
  const flags = Object.entries({ site, stage, root }).flatMap(([name, value]) =>
    value ? [`--${name}`, value] : [],
  );
  return commandLine(["mirrorform", "sync", mirror, ...flags, "--allow-data-loss"]);
}
