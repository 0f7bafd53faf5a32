import type { Change, Values } from "../../plan/model";
import { isEmpty } from "../../plan/compare";
import { isHidden } from "../../plan/values";
import { strings } from "../read";
import { words } from "../values";
import type { Widening } from "../model";

/** IAM access that is given without a policy document. */
export function widerAttachments({ type, before, after }: Change): Widening[] {
  if (!after) return [];
  const had = new Set(before ? grants(type, before) : []);
  const gained = grants(type, after).filter((text) => !had.has(text));
  const isPublic =
    type === "aws_lambda_permission" &&
    after.principal === "*" &&
    [after.source_arn, after.source_account, after.principal_org_id].every(isEmpty);
  const boundary = before?.permissions_boundary;
  const hasNewBoundary = !isEmpty(boundary) && words(boundary) !== words(after.permissions_boundary);
  const fate = isEmpty(after.permissions_boundary) ? "loses" : "replaces";
  return [
    ...gained.map((text) => ({ text, public: isPublic })),
    ...(hasNewBoundary ? [{ text: `${fate} the permissions boundary ${words(boundary)}` }] : []),
  ];
}

function grants(type: string, values: Values): string[] {
  const all = (...keys: string[]): string[] => keys.flatMap((key) => strings(values[key]));
  const product = (left: string[], right: string[], say: (a: string, b: string) => string): string[] =>
    left.flatMap((a) => right.map((b) => say(a, b)));

  if (/^aws_iam_(\w+_)?policy_attachment(s_exclusive)?$/.test(type)) {
    const holders = all(...["", "s", "_name"].flatMap((end) => [`role${end}`, `user${end}`, `group${end}`]));
    return product(
      all("policy_arn", "policy_arns"),
      holders,
      (policy, holder) => `attaches ${policy} to ${holder}`,
    );
  }
  if (/^aws_iam_(user_)?group_membership$/.test(type))
    return product(
      all("user", "users"),
      all("group", "groups"),
      (user, group) => `adds ${user} to the group ${group}`,
    );
  // Unknown on every new role that doesn't set it.
  if (type === "aws_iam_role" && !isHidden(values.managed_policy_arns))
    return all("managed_policy_arns").map((policy) => `attaches ${policy}`);
  if (type === "aws_lambda_permission") {
    const sources = all("source_arn", "source_account", "principal_org_id").map(
      (source) => ` from ${source}`,
    );
    return [
      `allows ${words(values.action)} on ${words(values.function_name)} to ${words(values.principal)}${sources.join("")}`,
    ];
  }
  return [];
}
