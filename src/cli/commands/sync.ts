import type { Command } from "commander";
import { describeLoss, showShrinking, showTreeSize } from "../../operations/results";
import type { LocalSyncResult, SyncResult } from "../../operations/sync";
import { printable } from "../../support/wording";
import { type CommonFlags, optionsOf, stageCommand } from "../options";
import { printResult } from "../output";
import { withProgress } from "../progress";
import { endingSignal } from "../terminal";

interface Flags extends CommonFlags {
  readonly allowDataLoss?: boolean;
  readonly root?: string;
}

export function addSync(program: Command): void {
  stageCommand(program, "sync", "sync a mirror now, in its stage or into a folder on this machine")
    .argument("<mirror>", "its name in the site file")
    .option("--force", "also when the job is paused or disabled, or its worker has no free slot")
    .option("--allow-data-loss", "accept, this once, that the mirror becomes a third smaller or more")
    .option("--root <dir>", "run the job here, into <dir>/<mirror>/; needs no account")
    .option("--dry-run", "with --root: change nothing, and say what would happen")
    .action(run);
}

async function run(mirror: string, flags: Flags): Promise<void> {
  const { sync, localAcceptCommand } = await import("../../operations/sync");
  const asked = { ...flags, mirror, onLog: (text: Buffer) => process.stderr.write(text) };
  // A job on this machine is ended by its wrapper, so we stay until it has been.
  const result = await (flags.root === undefined
    ? withProgress(asked, sync)
    : sync({ ...optionsOf(asked), signal: endingSignal() }));
  const text =
    "tree" in result ? `${mirror} ${renderLocal(result, localAcceptCommand(asked))}` : render(result, flags);
  printResult(flags, result, printable(text));
  if (["refused", "shrunk", "failed"].includes(result.outcome)) process.exitCode = 1;
}

function render({ mirror, outcome, reason, accepted }: SyncResult, { allowDataLoss }: Flags): string {
  const said = { started: "has started to sync", running: "is syncing already", refused: "did not start" };
  const first = `${mirror} ${said[outcome]}${reason ? `: ${reason}` : ""}.`;
  if (accepted) return `${first} It may shrink ${showShrinking(accepted)}, this once.`;
  return allowDataLoss && outcome !== "refused"
    ? `${first} No loss has been reported, so none was accepted.`
    : first;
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
