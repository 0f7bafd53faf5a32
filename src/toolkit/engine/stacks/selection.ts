import { type Target, wholeStage } from "../target";
import { link } from "./upstream";

/**
 * Returns the target with only some of its stacks. `whyNot` gives the reason to leave a stack out, as a sentence for the
 * report, or nothing to keep it. What the kept stacks read from the others is taken from their deployed states.
 */
export function narrow(target: Target, whyNot: (stack: string) => string | undefined): Target {
  const judged = target.stacks.map((stack) => ({ stack, reason: whyNot(stack.name) }));
  const stacks = judged.filter(({ reason }) => reason === undefined).map(({ stack }) => stack);
  const leftOut = [
    ...(target.leftOut ?? []),
    ...judged.flatMap(({ stack, reason }) => (reason === undefined ? [] : { stack, reason })),
  ];
  if (leftOut.length === 0) return target;

  const isKept = (name: string): boolean => stacks.some((stack) => stack.name === name);
  const all = link([
    ...new Set([...wholeStage({ ...target, stacks, leftOut }), ...(target.dependants ?? [])]),
  ]);
  const dependants = all.filter(({ name, dependencies }) => !isKept(name) && dependencies.some(isKept));
  return { ...target, stacks, leftOut, dependants };
}
