// Which stacks make a stage, by their names alone.
import { UserError } from "../../../support/errors";
import { suggest } from "../../../support/suggest";
import { wordsOf } from "../../../support/wording";

/** Starts the name of the stack that creates a stage's backend. */
export const STATE_PREFIX = "state-";

/** What stages are commonly called, which tells `network-prod` from `prod-network`. */
const USUAL_STAGE =
  /^(dev(elopment)?|test(ing)?|qa|uat|stag(e|ing)|stg|sandbox|(pre|non)?prod(uction)?|prd|live)\d*$/;

/** Returns the stages that have a state stack. */
export const stagesWithState = (names: readonly string[]): string[] =>
  names.flatMap((name) => (name.startsWith(STATE_PREFIX) ? name.slice(STATE_PREFIX.length) : []));

const startsWithStage = (name: string, stage: string): boolean => `${name}-`.startsWith(`${stage}-`);

/** Returns a name's words. `pre-prod` is one, so that it isn't taken for `prod`. */
const partsOf = (name: string): string[] =>
  wordsOf(name)
    .join(" ")
    .replace(/\b(pre|non) (?=prod)/g, "$1")
    .split(" ");

const mentions = (name: string, stage: string): boolean =>
  ` ${partsOf(name).join(" ")} `.includes(` ${partsOf(stage).join(" ")} `);

const usualStagesIn = (name: string): string[] => partsOf(name).filter((word) => USUAL_STAGE.test(word));

/**
 * Returns the names of a stage's own stacks: `state-<stage>`, and `<stage>` or `<stage>-*`. Where no name starts so,
 * those that have the stage further on, such as `network-prod` or `ShopProdDb`. Throws when there are none.
 */
export function stacksOfStage(names: readonly string[], stage: string): string[] {
  const stages = stagesWithState(names);
  const rivals = stages.filter((other) => other !== stage);
  const others = names.filter((name) => !rivals.some((other) => name === STATE_PREFIX + other));
  // `dev-eu-network` is no part of `dev` when `dev-eu` is a stage too.
  const longer = rivals.filter((other) => mentions(other, stage));
  const leading = others.filter(
    (name) =>
      startsWithStage(name, stage) &&
      !longer.some((other) => other.length > stage.length && startsWithStage(name, other)),
  );
  const isStage = stages.includes(stage) || usualStagesIn(stage).length > 0;
  const belongsElsewhere = (name: string): boolean =>
    rivals.some((other) => startsWithStage(name, other) && !mentions(stage, other)) ||
    longer.some((other) => mentions(name, other)) ||
    // In `dev-network` and `prod-network`, `network` is no stage.
    (!isStage && usualStagesIn(name).length > 0);
  const own =
    leading.length > 0 ? leading : others.filter((name) => mentions(name, stage) && !belongsElsewhere(name));

  const found = names.filter((name) => name === STATE_PREFIX + stage || own.includes(name));
  if (found.length > 0) return found;
  const guesses = names
    .filter((name) => !name.startsWith(STATE_PREFIX))
    .map((name) => usualStagesIn(name)[0] ?? name.replace(/-.*/, ""));
  throw new UserError("not-found", {
    message: `No stack is named "${stage}", "${stage}-*" or "*-${stage}".`,
    fix: suggest(stage, [...new Set([...stages, ...guesses])]),
  });
}
