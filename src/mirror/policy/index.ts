import type { Problem } from "../../support/errors";
import { quote } from "../../support/secrets/names";
import { suggest } from "../../support/suggest";
import type { Finding, Resource, StackPlan } from "../../toolkit/plan/model";
import type { MutatorOf, RuleContextOf, RuleOf } from "../../toolkit/policy/model";
import { type Enforcement, validate, validatePlan, type Verdict } from "../../toolkit/policy/validate";
import type { Stage } from "../site/model";
import { LOCKABLE } from "../site/schema/policy";
import { MIRROR_RULES } from "./rules";

export type { Resource };
export type { Draft } from "../../toolkit/policy/model";
export type Rule = RuleOf<Stage>;
export type RuleContext = RuleContextOf<Stage>;
export type Mutator = MutatorOf<Stage>;

function enforcementOf(stage: Stage): Enforcement {
  const checkNames = (rules: readonly string[]): Problem[] => {
    const lockable = [...LOCKABLE, ...rules];
    return stage.policy.locked
      .filter(({ name }) => !lockable.includes(name))
      .map(({ name, at }) => ({
        message: `${quote(name)} cannot be locked.`,
        fix: suggest(name, lockable),
        at,
      }));
  };
  return { stage, rules: MIRROR_RULES, checkNames };
}

/** Judges stacks by a stage's policy and the mirror's rules. `stage` is absent for an app with no site file. */
export function validateStage(
  stacks: readonly (readonly Resource[])[],
  phase: RuleContext["phase"],
  stage?: Stage,
): Promise<Verdict> {
  return validate(stacks, phase, stage && enforcementOf(stage));
}

/** The same for a stage's plans. `isWhole` says that no stack was left out. */
export function validateStagePlan(
  plans: readonly StackPlan[],
  isWhole: boolean,
  stage?: Stage,
): Promise<Finding[]> {
  return validatePlan(plans, isWhole, stage && enforcementOf(stage));
}
