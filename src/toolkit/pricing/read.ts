import { isObject } from "../../support/objects";
import type { Resource, Value, Values } from "../plan/model";
import { get, is, isBlock, isHidden, isText, parseJson } from "../plan/values";

export const UNKNOWN = "unknown";

/** Returns a number: `unset` when the attribute is left out, and `NaN` when it is not known yet. */
export function numberAt(from: Value | undefined, path: string, unset = NaN): number {
  const [value] = get(from, path);
  return value === undefined ? unset : typeof value === "object" ? NaN : Number(value);
}

export function textAt(from: Value | undefined, path: string, unset = UNKNOWN): string {
  const [value] = get(from, path);
  return value === undefined ? unset : isText(value) ? value : UNKNOWN;
}

/** A flag as a factor: 1, 0, or `NaN` when it is not known yet. */
export function flagAt(from: Value | undefined, path: string): number {
  const values = get(from, path);
  return values.some(isHidden) ? NaN : Number(values.some((value) => is(value, true)));
}

export function countAt(from: Value | undefined, path: string): number {
  const values = get(from, path);
  return values.some(isHidden) ? NaN : values.length;
}

/** How many resources a synthesized block stands for. A plan lists each one by itself. */
export function instances({ count, for_each: each }: Values): number {
  if (each !== undefined) return Array.isArray(each) || isBlock(each) ? Object.keys(each).length : NaN;
  return count === undefined ? 1 : isObject(count) ? NaN : Number(count);
}

export function ofType(resources: readonly Resource[], ...types: string[]): Resource[] {
  return resources.filter(({ type }) => types.includes(type));
}

export function webAclRules({ values }: Resource): number {
  if (get(values, "rule_json").length === 0) return countAt(values, "rule");
  const rules = parseJson(values.rule_json);
  return Array.isArray(rules) ? rules.length : NaN;
}

export function hasAccessLogs(resources: readonly Resource[]): boolean {
  return resources.some(
    ({ type, values }) =>
      type === "aws_cloudwatch_log_delivery" ||
      (type === "aws_cloudfront_distribution" && get(values, "logging_config").length > 0),
  );
}
