import { UserError } from "../support/errors";
import * as engine from "../toolkit/engine";
import { loadPlan } from "../toolkit/engine/planning/saved-plan";
import type { StagePlan } from "../toolkit/plan/model";
import type { VariableOptions } from "../toolkit/terraform/variables";
import type { PlanOptions } from "./plan";
import { type AppOptions, openProject } from "./project";
import { DEPLOYING, DESTROYING, noting, onStage } from "./release";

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

/** Applies a stage's stacks in dependency order. A refusal throws, and a stack that fails is in the result. */
export async function apply(options: ApplyOptions): Promise<engine.RunResult> {
  const project = await openProject(options);
  if (options.plan !== undefined && (options.variables ?? options.varFiles))
    throw new UserError("invalid-argument", {
      message: "A saved plan is applied as it was made.",
      fix: "Pass the variables to plan instead.",
    });
  // A saved plan may come from another checkout, whose new pin this one lacks.
  const plan = options.plan === undefined ? undefined : loadPlan(options.plan);
  const steps = plan?.mode === "destroy" ? DESTROYING : DEPLOYING;
  return onStage(project, options, steps, noting(engine.apply, { ...options, plan }));
}

/** Removes a stage's stacks in reverse order, all but its state stack. */
export async function destroy(options: ChangeOptions): Promise<engine.RunResult> {
  return onStage(await openProject(options), options, DESTROYING, noting(engine.destroy, options));
}
