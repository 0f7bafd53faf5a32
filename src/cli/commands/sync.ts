import type { Command } from "commander";
import type { SyncResult } from "../../project/mirror/sync";
import { printable } from "../../review/wording";
import { inspectCommand, type InspectFlags } from "../inspect";
import { printResult } from "../output";
import { withProgress } from "../progress";
import { openProject } from "../target";

interface Flags extends InspectFlags {
  readonly force?: boolean;
}

export function register(program: Command): void {
  inspectCommand(program, "sync", "sync a mirror now, and confirm that it started")
    .argument("<mirror>", "its name in the site file")
    .option("--force", "also when the job is paused or disabled, or its worker has no free slot")
    .action(run);
}

async function run(mirror: string, flags: Flags): Promise<void> {
  const { accessOf, stageOfSite } = await import("../../project/mirror/stage");
  const { checkMirror, syncMirror } = await import("../../project/mirror/sync");
  const { withTarget } = await import("../../project/target");

  const project = await openProject(flags);
  const stage = stageOfSite(project, flags.stage);
  checkMirror(stage, mirror);
  const result = await withProgress(flags, ({ onEvent, signal }) =>
    withTarget(
      project,
      stage.name,
      (target) => syncMirror(stage, accessOf(stage, target), mirror, { force: flags.force, onEvent, signal }),
      signal,
    ),
  );
  printResult(flags, result, printable(render(result)));
  if (result.outcome === "refused") process.exitCode = 1;
}

function render({ mirror, outcome, reason }: SyncResult): string {
  const said = { started: "has started to sync", running: "is syncing already", refused: "did not start" };
  return `${mirror} ${said[outcome]}${reason ? `: ${reason}` : ""}.`;
}
