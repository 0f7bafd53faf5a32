import type { Command } from "commander";
import { UserError } from "../../support/errors";
import type { LocalSyncResult } from "../../operations/mirror/local";
import type { SyncResult } from "../../operations/mirror/sync";
import { printable } from "../../support/wording";
import { describeLoss, showShrinking, showTreeSize } from "../../mirror/status/loss";
import { inspectCommand, type InspectFlags } from "../inspect";
import { printResult } from "../output";
import { withProgress } from "../progress";
import { openProject } from "../target";

interface Flags extends InspectFlags {
  readonly force?: boolean;
  readonly allowDataLoss?: boolean;
  readonly root?: string;
  readonly dryRun?: boolean;
}

export function register(program: Command): void {
  inspectCommand(program, "sync", "sync a mirror now, in its stage or into a folder on this machine")
    .argument("<mirror>", "its name in the site file")
    .option("--force", "also when the job is paused or disabled, or its worker has no free slot")
    .option("--allow-data-loss", "accept, this once, that the mirror becomes a third smaller or more")
    .option("--root <dir>", "run the job here, into <dir>/<mirror>/; needs no account")
    .option("--dry-run", "with --root: change nothing, and say what would happen")
    .action((mirror: string, flags: Flags) =>
      flags.root === undefined ? runInStage(mirror, flags) : runHere(mirror, flags.root, flags),
    );
}

async function runInStage(mirror: string, flags: Flags): Promise<void> {
  if (flags.dryRun)
    throw new UserError({
      message: "a stage's worker makes no dry run.",
      fix: "Add --root DIR to make one here.",
    });
  const { accessOf, mirrorOfSite, stageOfSite } = await import("../../operations/mirror/stage");
  const { syncMirror } = await import("../../operations/mirror/sync");
  const { withTarget } = await import("../../operations/target");

  const project = await openProject(flags);
  const stage = stageOfSite(project, flags.stage);
  mirrorOfSite(project, mirror, stage.name);
  const { force, allowDataLoss } = flags;
  const result = await withProgress(flags, ({ onEvent, signal }) =>
    withTarget(
      project,
      stage.name,
      (target) =>
        syncMirror(stage, accessOf(stage, target), mirror, { force, allowDataLoss, onEvent, signal }),
      signal,
    ),
  );
  printResult(flags, result, printable(render(result, flags)));
  if (result.outcome === "refused") process.exitCode = 1;
}

function render({ mirror, outcome, reason, accepted }: SyncResult, { allowDataLoss }: Flags): string {
  const said = { started: "has started to sync", running: "is syncing already", refused: "did not start" };
  const first = `${mirror} ${said[outcome]}${reason ? `: ${reason}` : ""}.`;
  if (accepted) return `${first} It may shrink ${showShrinking(accepted)}, this once.`;
  return allowDataLoss && outcome !== "refused"
    ? `${first} No loss has been reported, so none was accepted.`
    : first;
}

async function runHere(name: string, root: string, flags: Flags): Promise<void> {
  if (flags.force)
    throw new UserError({
      message: "--force is for a stage's worker, and does nothing with --root.",
      fix: "Remove it. To accept a smaller tree, pass --allow-data-loss.",
    });
  const { commandLine } = await import("../../mirror/tunasync/jobs/words");
  const { syncLocally } = await import("../../operations/mirror/local");
  const { mirrorOfSite } = await import("../../operations/mirror/stage");
  const { ENDING_SIGNALS } = await import("../../sandbox/command");

  const { stage, mirror } = mirrorOfSite(await openProject(flags), name, flags.stage);
  const given = (["site", "stage"] as const).flatMap((flag) =>
    flags[flag] ? [`--${flag}`, flags[flag]] : [],
  );
  const acceptCommand = commandLine([
    "mirrorform",
    "sync",
    name,
    ...given,
    "--root",
    root,
    "--allow-data-loss",
  ]);
  // The wrapper ends the job, so we stay until it has.
  const interrupt = new AbortController();
  for (const signal of ENDING_SIGNALS) process.on(signal, () => interrupt.abort());
  const result = await syncLocally(stage, mirror, {
    root,
    dryRun: flags.dryRun,
    allowDataLoss: flags.allowDataLoss,
    acceptCommand,
    onLog: (text) => process.stderr.write(text),
    signal: interrupt.signal,
  });
  printResult(flags, result, printable(`${name} ${renderLocal(result, acceptCommand)}`));
  if (result.outcome !== "synced" && result.outcome !== "would-sync") process.exitCode = 1;
}

function renderLocal(result: LocalSyncResult, acceptCommand: string): string {
  const { outcome, reason = "", tree, dryRun, before, after, added, updated, deleted } = result;
  if (outcome === "failed") return `${dryRun ? "failed its dry run" : "failed"}. ${reason}`;
  if (!before || !after) return `would sync into ${tree}. ${reason}`;
  if (outcome === "synced") return `is synced: ${tree} holds ${showTreeSize(after)}.`;
  if (outcome === "would-sync")
    return `would add ${added}, update ${updated} and delete ${deleted} files, leaving ${showTreeSize(after)} in ${tree}. Nothing was changed.`;
  if (dryRun)
    return `would be refused: it would shrink ${showShrinking({ before, after })}. If that is right, run: ${acceptCommand}`;
  return describeLoss({ before, after, prevented: outcome === "refused" }, acceptCommand);
}
