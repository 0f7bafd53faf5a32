// What must be saved from a workspace once Terraform has applied there, by whichever process is left to do it.
import { readFileSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readIfExists, writeAtomic } from "../../../support/files";
import { isRunning } from "../../../support/scratch";
import type { Snapshot } from "../workspace/file-changes";
import { type Destinations, keepWrittenFiles } from "../workspace/kept-files";
import { rescuedName, SEALED, type RescueLocation, writeToFirst } from "../states/rescued";
import { seal } from "../states/sealed";
import { JOB_FILE } from "../workspace";
import { announcePresence, isPresent } from "./presence";

const FORMAT = 1;

export interface Job {
  readonly root: string;
  readonly cwd: string;
  readonly shelter: RescueLocation;
  /** ISO 8601. It names the job in the stack's receipt. */
  readonly startedAt: string;
  /** The workspace before the apply, and where what that writes belongs. */
  readonly files?: { readonly before: Snapshot; readonly to: Destinations };
  /** Where to keep the state of a first bootstrap, which has no bucket yet. */
  readonly bootstrapState?: string;
}

/** A job as it lies in its workspace, from before Terraform starts until all is saved. */
export interface StoredJob extends Job {
  readonly format: number;
  /** The supervisor's process. */
  readonly pid: number;
}

/** Makes this process the job's supervisor, and keeps the workspace from being removed. */
export function storeJob(job: Job): void {
  announcePresence(job.root);
  const stored: StoredJob = { ...job, format: FORMAT, pid: process.pid };
  writeAtomic(join(job.root, JOB_FILE), JSON.stringify(stored), 0o600);
}

export function readJob(root: string): StoredJob | undefined {
  try {
    const job = JSON.parse(readFileSync(join(root, JOB_FILE), "utf8")) as StoredJob;
    return job.format === FORMAT ? job : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the job's supervisor still runs. A job of an earlier release has no pipe, and only its process id tells. */
export const isSupervised = ({ root, pid }: StoredJob): boolean => isPresent(root) ?? isRunning(pid);

/** Lets the workspace be removed. */
export function endJob({ root }: Job): void {
  rmSync(join(root, JOB_FILE), { force: true });
}

/** The `errored.tfstate` that Terraform left, if it did. */
export function erroredState({ cwd }: Job): string | undefined {
  return readIfExists(join(cwd, "errored.tfstate"));
}

/** Keeps a state that Terraform couldn't store, at worst in the workspace. Nothing when no disk takes it. */
export function rescue(job: Job, text: string, key?: string): string | undefined {
  const { root, cwd, shelter } = job;
  const errored = join(cwd, "errored.tfstate");
  const name = rescuedName(shelter, Date.now());
  let file = writeToFirst(shelter.folders, name, text);
  if (!file && erroredState(job) === text) renameSync(errored, (file = join(root, name)));
  file ??= writeToFirst([root], name, text);
  if (!file) return undefined;
  rmSync(errored, { force: true });
  if (key) writeToFirst([dirname(file)], name + SEALED, seal(text, key));
  return file;
}

/** Copies out a first bootstrap's state and the files that the apply wrote. It throws if a disk won't take them. */
export function keepResults({ root, cwd, files, bootstrapState }: Job): void {
  const text = bootstrapState && readIfExists(join(cwd, "terraform.tfstate"));
  if (text && !writeToFirst([dirname(bootstrapState)], basename(bootstrapState), text))
    throw new Error(`${bootstrapState} can't be written`);
  if (files) keepWrittenFiles(root, cwd, files.before, files.to);
}
