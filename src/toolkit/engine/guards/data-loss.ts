import { type Problem, UserError } from "../../../support/errors";
import { hints } from "../../../support/hints";
import type { SynthesizedStack } from "../../terraform/manifest";
import {
  type Change,
  type DataAtRisk,
  isLost,
  refuses,
  type StackPlan,
  type StagePlan,
} from "../../plan/model";
import { refusals } from "../../plan/findings";
import { series } from "../../../support/wording";
import { withoutKeys } from "../../terraform/references";
import { readConfiguration } from "../stacks/configuration";
import { DATA_TYPES } from "./data-types";
import { discards } from "./retention";

/**
 * Returns what a stack's plan would delete or replace, of all that holds data or has `prevent_destroy`, and the
 * settings by which it would keep less. `all` are the changes of every stack that was planned with it.
 */
export function dataAtRisk(stack: SynthesizedStack, plan: StackPlan, all = plan.resources): DataAtRisk[] {
  const { resource: blocks } = readConfiguration(stack);
  const isProtected = ({ address, type }: Change): boolean =>
    blocks?.[type]?.[withoutKeys(address).slice(type.length + 1)]?.lifecycle?.prevent_destroy === true;

  // With skip_destroy the provider only forgets it.
  const holders = plan.resources.filter(
    (change) =>
      isLost(change) &&
      DATA_TYPES.has(change.type) &&
      change.before?.skip_destroy !== true &&
      !isTopicKey(change, all),
  );
  return plan.resources.flatMap((change): DataAtRisk[] => {
    const { address, action, forcedBy } = change;
    const resource = { stack: stack.name, address };
    if (holders.includes(change) || (isLost(change) && isProtected(change) && !onlyGuards(change, holders)))
      return [{ ...resource, action: action === "delete" ? "delete" : "replace", forcedBy }];
    const effect = discards(change, all, plan.certainty === "exact");
    return effect ? [{ ...resource, action: "update", forcedBy: [], effect }] : [];
  });
}

/** Whether a change is of the key that the alert-topic module makes, and its topic goes too. SNS keeps no message. */
function isTopicKey({ before: key }: Change, all: readonly Change[]): boolean {
  return all.some(
    (topic) =>
      topic.type === "aws_sns_topic" &&
      isLost(topic) &&
      topic.before?.kms_master_key_id === key?.arn &&
      key?.description === `Encrypts the SNS topic ${topic.before?.name as string}`,
  );
}

/** Whether a change is of a `terraform_data` whose `prevent_destroy` only guards one of `holders`, in a module. */
function onlyGuards({ type, references, before }: Change, holders: readonly Change[]): boolean {
  const watched = JSON.stringify(before?.triggers_replace ?? null);
  return (
    type === "terraform_data" &&
    holders.some(
      ({ address, before: holder }) =>
        references.includes(withoutKeys(address)) ||
        (typeof holder?.id === "string" && watched.includes(JSON.stringify(holder.id))),
    )
  );
}

/** Throws unless the guard on data and the validators let the plan through. */
export function refuseUnsafe(plan: Pick<StagePlan, "dataAtRisk" | "findings">, allowDataLoss = false): void {
  const losses = (allowDataLoss ? [] : plan.dataAtRisk).map(
    ({ stack, address, action, forcedBy, effect }, index, all): Problem => ({
      message: effect
        ? `${stack} would lose data: ${address} ${effect}.`
        : `${stack} would ${action} ${address}, which holds data` +
          (forcedBy.length > 0 ? `, because ${series(forcedBy)} would change.` : "."),
      fix:
        index === all.length - 1
          ? `If that data may be lost, ${hints().turnOn("allowDataLoss")}.`
          : undefined,
    }),
  );
  const findings = plan.findings
    .filter(refuses)
    .map(({ rule, stack, address, message, fix, steps = [] }) => ({
      message: `${stack}: ${address}: ${message} [${rule}]`,
      fix: fix && [fix, ...steps].join("\n  "),
    }));
  const code = losses.length > 0 ? "data-at-risk" : refusals(plan.findings)[0]?.code;
  if (code) throw new UserError(code, [...losses, ...findings]);
}
