// Saves or removes what a killed run left in the temporary folder.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../../support/errors";
import type { Io } from "../../plan/events";
import type { SynthesizedStack } from "../../terraform/manifest";
import { isRunning, listScratch, type Scratch } from "../../../support/scratch";
import { interrupted } from "../../../support/signals";
import { findRescued, rescueLocationOf, writeToFirst } from "../states/rescued";
import { JOB_FILE, workspacesFolder } from "../workspace";
import { endJob, erroredState, isSupervised, keepResults, readJob, rescue, type StoredJob } from "./job";
import { noteKilled } from "./notes";

const POLL_MS = 100;

const allScratch = (parents: readonly string[]): Scratch[] =>
  [...new Set([...parents, tmpdir()])].flatMap(listScratch);
const isOrphan = ({ pid }: Scratch): boolean => pid !== undefined && !isRunning(pid);

/**
 * Finishes what killed runs of these stacks began, and removes all else that killed runs left, since it holds
 * secrets. Returns the workspaces that must stay, because no other disk takes what they hold.
 */
export async function recoverKilledRuns(stacks: readonly SynthesizedStack[], io: Io): Promise<string[]> {
  const staying: string[] = [];
  for (const { scratch, job, stack } of jobsOf(stacks)) {
    if (isOrphan(scratch)) await waitFor(job, io);
    // Of a run in another container only the files can be seen, and Terraform writes this one last.
    const isOver = scratch.pid === undefined ? erroredState(job) !== undefined : !isSupervised(job);
    if (!isOver || !readJob(job.root)) continue;
    if (!finish(job)) staying.push(job.root);
    else if (findRescued(stack, []).length === 0)
      await noteKilled(stack, job.startedAt, (text) =>
        io.onEvent?.({ type: "message", level: "warning", stack: stack.name, text }),
      );
  }
  const parents = stacks.map(workspacesFolder);
  const orphans = allScratch(parents).filter(isOrphan);
  for (const pid of new Set(orphans.map((scratch) => scratch.pid))) removeScratchOf(pid, parents);
  return staying;
}

/** Waits until no Terraform on this machine is writing the state of one of these stacks. */
export async function waitForApplies(stacks: readonly SynthesizedStack[], io: Io): Promise<void> {
  for (const { scratch, job } of jobsOf(stacks)) if (scratch.pid !== undefined) await waitFor(job, io);
}

function jobsOf(
  stacks: readonly SynthesizedStack[],
): { scratch: Scratch; job: StoredJob; stack: SynthesizedStack }[] {
  return allScratch(stacks.map(workspacesFolder)).flatMap((scratch) => {
    const job = readJob(scratch.folder);
    const stack = job && stacks.find((each) => rescueLocationOf(each).tag === job.shelter.tag);
    return job && stack ? { scratch, job, stack } : [];
  });
}

async function waitFor(job: StoredJob, { signal, onEvent }: Io): Promise<void> {
  if (!isSupervised(job)) return;
  const text = `Waiting for the Terraform of an earlier run to save its state (process ${job.pid}).`;
  onEvent?.({ type: "message", level: "info", stack: job.shelter.stack, text });
  while (isSupervised(job)) {
    if (signal?.aborted) throw interrupted();
    await sleep(POLL_MS);
  }
}

/** Saves what a job left in its workspace, and returns whether all is out of it. */
function finish(job: StoredJob): boolean {
  const { root, shelter } = job;
  const unstored = erroredState(job);
  if (unstored && dirname(rescue(job, unstored) ?? root) === root) return false;
  for (const name of readdirSync(root).filter((each) => each.includes(`-${shelter.tag}-errored.`))) {
    if (!writeToFirst(shelter.folders, name, readFileSync(join(root, name)))) return false;
    rmSync(join(root, name));
  }
  try {
    keepResults(job);
  } catch (error) {
    throw new UserError("state-unsaved", {
      message: `What an earlier apply of ${shelter.stack} wrote is still in ${job.cwd}: ${(error as Error).message}.`,
      fix: `Make room for it, or copy it out yourself and delete ${root}.`,
    });
  }
  endJob(job);
  return true;
}

/** Removes the scratch folders of a process that has ended, but none that is still needed. */
export function removeScratchOf(pid: number | undefined, parents: readonly string[]): void {
  const folders = allScratch(parents).flatMap((scratch) =>
    scratch.pid === pid && isOrphan(scratch) ? scratch.folder : [],
  );
  const jobs = folders.flatMap((folder) => readJob(folder) ?? []);
  // A running Terraform reads the others through links.
  if (jobs.some((job) => job.pid !== process.pid && isSupervised(job))) return;
  for (const folder of folders.filter((each) => !existsSync(join(each, JOB_FILE)))) {
    try {
      rmSync(folder, { recursive: true, force: true });
    } catch {
      // Another run is removing it too, or the next one will.
    }
  }
}
