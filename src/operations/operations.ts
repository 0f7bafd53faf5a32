// Each loads its work when it is called, so that an app which only synthesizes pays for none of it.
import { formatProblem } from "../support/errors";
import type { Io } from "../toolkit/plan/events";
import type { StagePlan } from "../toolkit/plan/model";
import type { Estimate } from "../mirror/cost/estimate";
import type { RunResult } from "../toolkit/engine";
import type {
  History,
  ResourceFilters,
  StageDrift,
  StageOutputs,
  StageResources,
  StageStatus,
  UnlockOptions,
  UnlockResult,
} from "../toolkit/engine/inspect";
import type { Target } from "../toolkit/engine/target";
import type { VariableOptions } from "../toolkit/terraform/variables";
import { findProject, type Project, type ProjectOptions, warningsOf } from "./project";
import { saveReports } from "./reports";

export type StageOptions = ProjectOptions & Io;

export interface AppOptions extends StageOptions {
  /** Only these apps, or stacks of your own. Without it, the whole stage. */
  readonly apps?: readonly string[];
}

export interface PlanOptions extends AppOptions, VariableOptions {
  /** A folder to save the plan and its reports in, for `apply` to take. */
  readonly out?: string;
  readonly destroy?: boolean;
  /** Only the stacks whose configuration, state or inputs changed since their last apply. */
  readonly changed?: boolean;
}

export interface ChangeOptions extends AppOptions, VariableOptions {
  /** Asked once, before anything changes. */
  readonly approve: (plan: StagePlan) => Promise<boolean>;
  /** Without it, a plan that deletes or replaces what holds data is refused. */
  readonly allowDataLoss?: boolean;
}

export interface ApplyOptions extends ChangeOptions, Pick<PlanOptions, "changed"> {
  /** The folder of a saved plan. Without it, the stage is planned first. */
  readonly plan?: string;
}

export async function plan(options: PlanOptions = {}): Promise<StagePlan> {
  const planned = await (await import("./release")).plan(await open(options), options);
  if (options.out !== undefined) await saveReports(planned, options.out);
  return planned;
}

export async function apply(options: ApplyOptions): Promise<RunResult> {
  return (await import("./release")).apply(await open(options), options);
}

export async function destroy(options: ChangeOptions): Promise<RunResult> {
  return (await import("./release")).destroy(await open(options), options);
}

export async function drift(options: AppOptions & VariableOptions = {}): Promise<StageDrift> {
  return (await import("./release")).drift(await open(options), options);
}

export function status(options: StageOptions = {}): Promise<StageStatus> {
  return onStage(options, async (target) =>
    (await import("../toolkit/engine/inspect")).status(target, options),
  );
}

export function resources(options: AppOptions & ResourceFilters = {}): Promise<StageResources> {
  return onStage(options, async (target) =>
    (await import("../toolkit/engine/inspect")).resources(target, options, options),
  );
}

export function outputs(options: AppOptions = {}): Promise<StageOutputs> {
  return onStage(options, async (target) =>
    (await import("../toolkit/engine/inspect")).outputs(target, options),
  );
}

export function history(options: StageOptions & { readonly limit?: number } = {}): Promise<History> {
  return onStage(options, async (target) =>
    (await import("../toolkit/engine/inspect")).history(target, options),
  );
}

export function unlock(options: StageOptions & UnlockOptions): Promise<UnlockResult> {
  return onStage(options, async (target) =>
    (await import("../toolkit/engine/inspect")).unlock(target, options),
  );
}

/** A month's estimate, offline. */
export async function cost(options: StageOptions = {}): Promise<Estimate> {
  const project = await open(options);
  return (await import("./cost")).estimateProject(project, options.stage);
}

async function onStage<T>(options: AppOptions, work: (target: Target) => Promise<T>): Promise<T> {
  const project = await open(options);
  const { onlyApps, withTarget } = await import("./target");
  return withTarget(project, options.stage, (target) => work(onlyApps(target, options.apps)), options.signal);
}

async function open(options: StageOptions): Promise<Project> {
  options.signal?.throwIfAborted();
  const project = await findProject(options);
  for (const warning of warningsOf(project))
    options.onEvent?.({ type: "message", level: "warning", text: formatProblem(warning, "warning") });
  return project;
}
