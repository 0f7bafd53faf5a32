import { planValidator } from "../../toolkit/policy";
import type { Finding, StackPlan } from "../../toolkit/plan/model";
import type { Stage } from "../site/model";

export type { Draft, Mutator, Resource, Rule, RuleContext } from "../../toolkit/policy/model";
export { validate as validateStage } from "../../toolkit/policy/validate";

export async function validateStagePlan(
  plans: readonly StackPlan[],
  isWhole: boolean,
  stage?: Stage,
): Promise<Finding[]> {
  return (await planValidator(stage)(plans)).filter(({ rule }) => isWhole || rule !== "idle-waiver");
}
