import { UserError } from "../../support/errors";
import { hints } from "../../support/hints";
import type { Io, StackResult } from "../plan/events";
import { hasChanges, type StagePlan } from "../plan/model";
import { applyStacks, isDone } from "./applying/applier";
import { describe } from "./planning/describe";
import { refuseUnsafe } from "./guards/data-loss";
import { recordRun, type Run } from "./history/write";
import { refuseLackingFiles } from "./planning/planned-files";
import { planStacks } from "./planning/planner";
import { refuseBlocked, refuseLocked, refuseStale, refuseWhileNeeded } from "./guards/preflight";
import { refuseRemoved } from "./guards/removed";
import { terraformRunner } from "./planning/runner";
import {
  requirePlanFolder,
  coveredBy,
  loadPlan,
  restorePlan,
  type SavedPlan,
  savePlan,
} from "./planning/saved-plan";
import { Session } from "./session";
import { refuseMisplaced } from "./states/misplaced";
import { refuseUnfinished, refuseUnpushed } from "./states/unpushed";
import type { Target } from "./target";

export interface PlanOptions extends Io {
  /** A folder to save the plan in. */
  readonly out?: string;
  readonly destroy?: boolean;
  /** Leaves out the stacks whose configuration, state and inputs are as their last apply left them. */
  readonly changed?: boolean;
}

export interface ChangeOptions extends Io {
  /** Asked once, before anything changes, unless there is nothing to change. */
  readonly approve: (plan: StagePlan) => Promise<boolean>;
  readonly allowDataLoss?: boolean;
}

export interface ApplyOptions extends ChangeOptions, Pick<PlanOptions, "changed"> {
  /** A saved plan, or its folder. Without it, the stage is planned first. */
  readonly plan?: SavedPlan | string;
}

export interface RunResult {
  readonly plan: StagePlan;
  readonly stacks: StackResult[];
  readonly succeeded: boolean;
}

/** Plans every stack. It changes nothing and takes no lock. */
export async function plan(target: Target, options: PlanOptions = {}): Promise<StagePlan> {
  const { out, destroy = false, changed } = options;
  if (changed && destroy)
    throw new UserError("invalid-argument", {
      message: `${hints().option("changed")} can't be used with ${hints().option("destroy")}.`,
      fix: "Pass only one of them.",
    });
  if (out !== undefined) requirePlanFolder(out);
  return Session.with(target, destroy ? "destroy" : "apply", options, async (session) => {
    await refuseUnpushed(session);
    await refuseRemoved(session);
    await refuseMisplaced(session);
    const drafts = await planStacks(session, terraformRunner(session), changed);
    const planned = await describe(session, drafts, new Date().toISOString());
    if (out !== undefined) await savePlan(out, session, drafts, planned);
    session.emit({ type: "planned", plan: planned });
    return planned;
  });
}

/** Applies the stage, or a saved plan. A refusal throws a `UserError`, and has changed nothing. What fails later is in the result. */
export async function apply(target: Target, options: ApplyOptions): Promise<RunResult> {
  if (options.changed && options.plan !== undefined)
    throw new UserError("invalid-argument", {
      message: "A saved plan is applied as it was made.",
      fix: `Pass ${hints().option("changed")} to plan instead.`,
    });
  const saved = typeof options.plan === "string" ? loadPlan(options.plan) : options.plan;
  return change(saved ? coveredBy(saved, target) : target, saved?.mode ?? "apply", options, saved);
}

/** Destroys the stage's own stacks in reverse order. The state stack stays. */
export function destroy(target: Target, options: ChangeOptions): Promise<RunResult> {
  return change(target, "destroy", options);
}

/** Applies the state stack alone. */
export async function bootstrap(
  target: Target,
  options: Omit<ChangeOptions, "allowDataLoss">,
): Promise<RunResult> {
  const { state, stage } = target;
  if (!state)
    throw new UserError("not-found", {
      message: `The app has no stack state-${stage}, so there is nothing to bootstrap.`,
    });
  return change({ ...target, stacks: [state] }, "bootstrap", options);
}

function change(
  target: Target,
  operation: Exclude<Run["operation"], "unlock">,
  options: ApplyOptions,
  saved?: SavedPlan,
): Promise<RunResult> {
  const startedAt = new Date();
  const { approve, allowDataLoss } = options;
  return Session.with(target, operation === "destroy" ? "destroy" : "apply", options, async (session) => {
    await refuseUnpushed(session);
    await refuseLocked(session);
    await refuseUnfinished(session);
    if (operation !== "bootstrap") await refuseRemoved(session);
    // Before anything opens a workspace, which needs the plan's files.
    const restored = saved && restorePlan(saved, session);
    await refuseMisplaced(session);
    if (operation === "destroy") await refuseWhileNeeded(session);
    const drafts =
      restored ??
      (await planStacks(session, terraformRunner(session), operation === "apply" && options.changed));
    const planned = await describe(session, drafts, saved?.createdAt ?? new Date().toISOString());
    session.emit({ type: "planned", plan: planned });
    const run = { operation, startedAt, plan: planned };
    const hasWork = planned.stacks.some(hasChanges);
    try {
      refuseUnsafe(planned, allowDataLoss);
      refuseBlocked(planned);

      if (hasWork && !(await approve(planned)))
        throw new UserError("not-approved", { message: "Not approved, so nothing was changed." });
      session.stopIfInterrupted();
      // After the question, which may have been open for hours.
      await refuseLocked(session);
      await refuseUnpushed(session);
      await refuseUnfinished(session);
      if (hasWork || saved) await refuseStale(session, drafts);
      if (saved) await refuseLackingFiles(session, drafts);
    } catch (error) {
      await recordRun(target, { ...run, error }, options);
      throw error;
    }

    const stacks = await applyStacks(session, { plan: planned, drafts, allowDataLoss });
    if (hasWork || session.backend?.hasBucket !== false) await recordRun(target, { ...run, stacks }, options);
    return { plan: planned, stacks, succeeded: stacks.every(isDone) };
  });
}
