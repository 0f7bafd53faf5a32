import { validateStagePlan } from "../../mirror/policy";
import type { Stage } from "../../mirror/site/model";
import type { StackPlan } from "../plan/model";

export { describeFinding } from "../plan/findings";
export const planValidator = (stage?: Stage) => (plans: readonly StackPlan[]) =>
  validateStagePlan(plans, true, stage);
