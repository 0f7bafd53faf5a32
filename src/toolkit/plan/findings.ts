import type { ErrorCode } from "../../support/error-codes";
import type { Problem } from "../../support/errors";
import { plural } from "../../support/wording";
import { type Finding, IN_USE, refuses } from "./model";

/** One reason why a plan is refused. */
export interface Refusal {
  readonly code: ErrorCode;
  /** Follows "is refused for", and holds none of users' text. */
  readonly cause: string;
  readonly problem: Problem;
}

/** The findings that come from no rule of the policy, and so can't be waived. */
const OWN_RULES = new Map<string, { readonly verb: string; readonly refusal?: Refusal }>([
  ["action", { verb: "will be invoked" }],
  ["construct", { verb: "warns" }],
  [
    IN_USE,
    {
      verb: "is still needed",
      refusal: {
        code: "in-use",
        cause: "deleting what later stacks still use",
        problem: { message: "This plan deletes what later stacks still use; the report gives the ways on." },
      },
    },
  ],
]);

/** Returns the words between a finding's address and its message, such as "breaks imdsv2". */
export const verbOf = ({ rule }: Finding): string => OWN_RULES.get(rule)?.verb ?? `breaks ${rule}`;

/** Returns why these findings refuse a plan: the engine's reasons, then one for all the policy's errors. */
export function refusals(findings: readonly Finding[]): Refusal[] {
  const rules = findings.filter(refuses).map(({ rule }) => rule);
  const own = [...new Set(rules)].flatMap((rule) => OWN_RULES.get(rule)?.refusal ?? []);
  const broken = rules.filter((rule) => !OWN_RULES.get(rule)?.refusal);
  if (broken.length === 0) return own;
  const problem = {
    message: `Policy refuses this plan: ${[...new Set(broken)].join(", ")}.`,
    fix: "Mend or waive each finding.",
  };
  return [...own, { code: "policy-violation", cause: plural(broken.length, "policy error"), problem }];
}

/** Returns a finding as an error or a warning to print. */
export function describeFinding({ rule, stack, address, message, fix, waiver }: Finding): Problem {
  const place = [stack, address].filter(Boolean).join(" ");
  const text = `${place && `${place}: `}${message} [${rule}]`;
  if (!waiver) return { message: text, fix };
  return waiver.expired
    ? { message: `${text} Its waiver expired on ${waiver.expires}.`, fix }
    : { message: `${text} Waived until ${waiver.expires}: ${waiver.reason}` };
}
