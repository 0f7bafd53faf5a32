import * as engine from "../toolkit/engine";
import type { StagePlan } from "../toolkit/plan/model";
import type { VariableOptions } from "../toolkit/terraform/variables";
import { type AppOptions, openProject } from "./project";
import { DEPLOYING, DESTROYING, onStage } from "./release";
import { saveReports } from "./reports";

export interface PlanOptions extends AppOptions, VariableOptions {
  /** A folder to save the plan and its reports in, for `apply` to take. */
  readonly out?: string;
  readonly destroy?: boolean;
  /** Only the stacks whose configuration, state or inputs changed since their last apply. */
  readonly changed?: boolean;
}

/** Plans a stage, and changes nothing in it. */
export async function plan(options: PlanOptions): Promise<StagePlan> {
  const { out, destroy } = options;
  // A saved plan is applied as it was made, so this is its only chance of a pin.
  const steps = destroy ? DESTROYING : { ...DEPLOYING, pins: out !== undefined };
  const planned = await onStage(await openProject(options), options, steps, (target) =>
    engine.plan(target, options),
  );
  if (out !== undefined) await saveReports(planned, out);
  return planned;
}
