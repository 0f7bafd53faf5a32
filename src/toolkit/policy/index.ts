import type { Problem } from "../../support/errors";
import type { Finding, StackPlan } from "../plan/model";
import type { Stage } from "../../mirror/site/model";
import { fromPlan } from "./resources";
import { validate } from "./validate";

export type { Draft, Mutator, Resource, Rule, RuleContext } from "./model";

/** Judges a stage's plans, in which the rules see inside modules. */
export function planValidator(
  stage: Stage | undefined,
): (stacks: readonly StackPlan[]) => Promise<Finding[]> {
  return async (plans) => {
    const stacks = plans.map(fromPlan);
    if (stacks.flat().length === 0) return [];
    const { findings, warnings } = await validate(stacks, "plan", stage);
    // A waiver may be meant for a stack that could not be planned.
    const idle = plans.some(({ certainty }) => certainty === "blocked") ? [] : warnings;
    return [
      ...findings,
      ...idle.map(({ message, fix, at }): Finding => {
        const address = [at?.file, at?.line].filter(Boolean).join(":");
        return { rule: "idle-waiver", level: "warning", stack: "", address, message, fix };
      }),
    ];
  };
}

export function describeFinding({ rule, stack, address, message, fix, waiver }: Finding): Problem {
  const place = [stack, address].filter(Boolean).join(" ");
  const text = `${place && `${place}: `}${message} [${rule}]`;
  if (!waiver) return { message: text, fix };
  return waiver.expired
    ? { message: `${text} Its waiver expired on ${waiver.expires}.`, fix }
    : { message: `${text} Waived until ${waiver.expires}: ${waiver.reason}` };
}
