// Runs the Terraform commands that write a state, in such a way that they can finish if this process is killed.
import execa from "execa";
import { UserError } from "../../../support/errors";
import type { Io } from "../../plan/events";
import type { SynthesizedStack } from "../../terraform/manifest";
import { packagePath } from "../../../support/package";
import { whenClosed } from "../../../support/processes";
import { interrupted } from "../../../support/signals";
import { APPLY, progressReader } from "../../terraform/apply";
import { outputOf, type RunOptions } from "../../terraform/run";
import { takeSnapshot } from "../workspace/file-changes";
import { destinationsOf } from "../workspace/kept-files";
import { bootstrapStateOf, rescueLocationOf } from "../states/rescued";
import type { Workspace } from "../workspace";
import type { Ending, Order, Report } from "./child";
import type { Job } from "./job";

export interface ApplyOptions extends Pick<Io, "onEvent"> {
  /** The stack makes its own backend, so the state is in the workspace. */
  readonly isBootstrap: boolean;
}

/** Applies the workspace's plan. */
export function applyPlan(
  stack: SynthesizedStack,
  workspace: Workspace,
  { isBootstrap, onEvent }: ApplyOptions,
): Promise<Ending> {
  const { root, cwd, run } = workspace;
  const job = {
    ...jobIn(workspace, stack),
    files: { before: takeSnapshot(root, cwd), to: destinationsOf(stack) },
    bootstrapState: isBootstrap ? bootstrapStateOf(stack) : undefined,
  };
  const order = { args: APPLY, env: run.env, job, stack: isBootstrap ? undefined : stack };
  const onLine = progressReader(stack.name, (event) => onEvent?.(event));
  return supervise(order, { signal: run.signal, onLine, onEvent });
}

/** Runs a command that stores a whole state and must succeed. It is one short write, so nothing interrupts it. */
export async function writeState(
  stack: SynthesizedStack,
  workspace: Workspace,
  args: readonly string[],
): Promise<void> {
  outputOf(args, await supervise({ args, env: workspace.run.env, job: jobIn(workspace, stack) }));
}

function jobIn({ root, cwd }: Workspace, stack: SynthesizedStack): Job {
  return { root, cwd, shelter: rescueLocationOf(stack), startedAt: new Date().toISOString() };
}

async function supervise(
  order: Order,
  { signal, onLine, onEvent }: Io & Pick<RunOptions, "onLine"> = {},
): Promise<Ending> {
  if (signal?.aborted) throw interrupted();
  const child = execa(process.execPath, [packagePath("dist/src/toolkit/engine/supervisor/child.js")], {
    reject: false,
    // It holds none of our streams, and is out of reach of a signal to our process group.
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    detached: true,
  });
  // A child that is gone can't be told anything, and "close" reports that.
  const tell = (message: Order | "interrupt"): boolean => child.send(message, () => undefined);
  const interrupt = (): boolean => tell("interrupt");
  signal?.addEventListener("abort", interrupt, { once: true });
  tell(order);

  const { stack } = order.job.shelter;
  let ending: Ending | undefined;
  void child.on("message", (report: Report) => {
    if ("line" in report) onLine?.(report.line);
    else if ("warning" in report)
      onEvent?.({ type: "message", level: "warning", stack, text: report.warning });
    else ending = report.ending;
  });
  await whenClosed(child);
  signal?.removeEventListener("abort", interrupt);
  if (ending) return ending;
  throw new UserError("interrupted", { message: "The process that watched over Terraform was killed." });
}
