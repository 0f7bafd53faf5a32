// The supervisor: the parent process of a Terraform that writes a state. It reads Terraform's output, so that
// Terraform never meets a closed pipe, and saves what is left afterwards, whether or not mirrorform still runs.
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../../support/errors";
import type { SynthesizedStack } from "../../terraform/manifest";
import { dumpedState } from "../../terraform/messages";
import { attempt, type Outcome, type RunOptions } from "../../terraform/run";
import { noteApplying, noteStored } from "./notes";
import { endJob, erroredState, type Job, keepResults, rescue, storeJob } from "./job";
import { removeScratchOf } from "./recovery";

/** What the supervisor is told to run. */
export interface Order {
  readonly args: readonly string[];
  readonly env: RunOptions["env"];
  readonly job: Job;
  /** The stack whose receipt tells other machines of this apply. */
  readonly stack?: SynthesizedStack;
}

export interface Ending extends Outcome {
  /** The file that holds a state which Terraform couldn't store. */
  readonly rescued?: string;
}

export type Report = { readonly line: string } | { readonly warning: string } | { readonly ending: Ending };

const RETRY_MS = 1000;
const parent = process.ppid;
const controller = new AbortController();
const interrupt = (): void => controller.abort();
for (const event of ["disconnect", "SIGINT", "SIGTERM", "SIGHUP"]) process.on(event, interrupt);

const send = (report: Report): Promise<unknown> => new Promise((sent) => process.send?.(report, sent));
const warn = (warning: string): void => void send({ warning });

async function supervise({ args, env, job, stack }: Order): Promise<Ending> {
  storeJob(job);
  const key = stack && (await noteApplying(stack, job.startedAt, warn));
  // Anything but an apply is one short write, which is better finished.
  const signal = args[0] === "apply" ? controller.signal : undefined;
  const run = { cwd: job.cwd, env, signal, onLine: (line: string) => void send({ line }) };
  const outcome = await attempt(args, run).catch(asFailure);

  const unstored = outcome.succeeded ? undefined : (dumpedState(outcome) ?? erroredState(job));
  const rescued = unstored ? await rescueWithRetries(job, unstored, key) : undefined;
  if (stack && !rescued) await noteStored(stack, warn);
  try {
    keepResults(job);
    if (!rescued || dirname(rescued) !== job.root) endJob(job);
  } catch (error) {
    const why = (error as Error).message;
    warn(`What the apply wrote stays in ${job.cwd} until a later run can copy it out: ${why}`);
  }
  return { ...outcome, rescued };
}

function asFailure(error: unknown): Outcome {
  const problems = error instanceof UserError ? error.problems : [error as Error];
  return { succeeded: false, stdout: "", stderr: problems.map(({ message }) => message).join(" ") };
}

/** Saves a state, trying for as long as every disk is full, since this process may hold the only copy. */
async function rescueWithRetries(job: Job, text: string, key?: string): Promise<string> {
  for (let isFirst = true; ; isFirst = false) {
    const file = rescue(job, text, key);
    if (file) return file;
    if (isFirst)
      warn(
        `The state couldn't be stored, and no disk takes a copy. Make room in ${job.shelter.folders[0]}: it is tried until that works.`,
      );
    await sleep(RETRY_MS);
  }
}

process.on("message", (order: Order | "interrupt") => {
  if (order === "interrupt") return interrupt();
  void supervise(order)
    .catch(asFailure)
    .then((ending) => send({ ending }))
    .then(() => {
      if (!process.connected) removeScratchOf(parent, [dirname(order.job.root)]);
      process.exit();
    });
});
