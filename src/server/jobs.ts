// Synthesis is slow, synchronous and runs the user's code, so all work on the project is a child process's.
import { fork } from "node:child_process";
import { type Problem, UserError } from "../support/errors";
import { packagePath } from "../support/package";
import type { ProjectOptions } from "../operations/project";
import type { History, Outputs, Progress, Resources, Run, Stacks } from "./schemas";
import { TOKEN_VARIABLES } from "./tokens";

export interface Outline {
  readonly stages: readonly string[];
  readonly isApp: boolean;
  /** The app has no stages, so its one "stage" is all of it. */
  readonly isWhole: boolean;
}

export interface StageSnapshot {
  readonly stacks: Stacks;
  readonly resources: Resources;
  readonly outputs: Outputs;
  readonly history: History;
}

export interface Order extends Pick<Run, "operation" | "stage" | "apps"> {
  /** Where the run's plan and reports go. */
  readonly out: string;
  /** The folder of the saved plan to apply. */
  readonly plan?: string;
  readonly destroy?: boolean;
  readonly changed?: boolean;
  readonly allowDataLoss?: boolean;
}

export type Outcome = Pick<Run, "stacks" | "drifted"> & { readonly problems?: readonly Problem[] };

export interface Results {
  outline: Outline;
  survey: StageSnapshot;
  run: Outcome;
}

export type Job = { readonly project: ProjectOptions } & (
  { readonly kind: "outline" | "survey" } | { readonly kind: "run"; readonly order: Order }
);

export type Message =
  { readonly progress: Progress } | { readonly result: unknown } | { readonly problems: readonly Problem[] };

export interface JobOptions {
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/** Settles when the child has ended. The signal interrupts a run once, and ends any other job outright. */
export function runJob<J extends Job>(
  job: J,
  { signal, onProgress }: JobOptions,
): Promise<Results[J["kind"]]> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) throw new UserError({ message: "interrupted." });
    const child = fork(packagePath("dist/src/server/worker.js"), {
      // Neither the app, nor a provider, nor a provisioner gets the server's tokens.
      env: { ...process.env, [TOKEN_VARIABLES.apply]: undefined, [TOKEN_VARIABLES.read]: undefined },
      execArgv: [],
      stdio: ["ignore", process.stderr.fd, process.stderr.fd, "ipc"],
      // A group of its own: out of reach of Ctrl-C, and with the app's processes in it.
      detached: true,
    });
    // A child that is gone can't be told anything, and "close" reports that.
    const tell = (message: Job | "interrupt"): void => void child.send(message, () => undefined);
    const stop = (): void => {
      if (job.kind === "run") tell("interrupt");
      else if (child.pid !== undefined && child.exitCode === null && child.signalCode === null)
        process.kill(-child.pid, "SIGKILL");
    };
    signal.addEventListener("abort", stop, { once: true });

    let last: Exclude<Message, { progress: Progress }> | undefined;
    child.on("message", (message: Message) => {
      if ("progress" in message) onProgress?.(message.progress);
      else last = message;
    });
    child.on("error", reject).on("close", (status, by) => {
      signal.removeEventListener("abort", stop);
      if (last && "result" in last) resolve(last.result as Results[J["kind"]]);
      else reject(new UserError(last?.problems ?? { message: `the work ended abruptly (${by ?? status}).` }));
    });
    tell(job);
  });
}
