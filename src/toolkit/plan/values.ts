import { isSensitive, isUnknown, type Value, type Values } from "./model";
import { matchesStars } from "../../support/wildcard";
import { withoutKeys } from "../terraform/references";
import type { Resource } from "../policy/model";

export const isHidden = (value: Value | undefined): boolean => isUnknown(value) || isSensitive(value);
export const isText = (value: unknown): value is string => typeof value === "string";
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const isBlock = (value: Value | undefined): value is Values => isRecord(value) && !isHidden(value);

/**
 * The values at a dotted path. A block is an object in the synthesized JSON and a list in a plan, and what is unset
 * is absent in one and null or empty in the other: this hides both. A hidden value on the way stands for all below it.
 */
export function get(from: Value | undefined, path: string): Value[] {
  const items = (value: Value | undefined): Value[] =>
    Array.isArray(value)
      ? value.flatMap(items)
      : value === undefined || value === null || value === ""
        ? []
        : [value];
  return path
    .split(".")
    .reduce(
      (found, key) =>
        found.flatMap((value) => (isBlock(value) ? items(value[key]) : isHidden(value) ? value : [])),
      items(from),
    );
}

/** Terraform takes `"true"` for `true`, and some of the provider's flags are text. */
export const is = (value: Value | undefined, wanted: string | boolean): boolean =>
  typeof value !== "object" && String(value) === String(wanted);

/** False only when it is certain that no value is the wanted one. */
export const mayBe = (values: readonly Value[], wanted: string | boolean): boolean =>
  values.some((value) => isHidden(value) || is(value, wanted));

/** Known text, or the template behind an `Unknown` of the synthesized JSON. */
export function sourceOf(value: Value | undefined): string | undefined {
  if (isText(value)) return value;
  return isUnknown(value) && "source" in value && isText(value.source) ? value.source : undefined;
}

/** Every leaf with its path. */
export function leaves(value: Value, path = ""): [string, Value][] {
  if (typeof value !== "object" || value === null || isHidden(value)) return [[path, value]];
  return Object.entries(value as Values).flatMap(([key, item]) =>
    leaves(item, Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key),
  );
}

export function refersTo(from: Resource, to: Resource): boolean {
  return from.references.includes(withoutKeys(to.address));
}

/** An address without instance keys selects every instance. */
export function selects(
  selector: { readonly stack: string; readonly resource: string },
  { stack, address }: { readonly stack: string; readonly address: string },
): boolean {
  return (
    matchesStars(selector.stack, stack) &&
    (matchesStars(selector.resource, address) || matchesStars(selector.resource, withoutKeys(address)))
  );
}

export function deepFreeze<T>(value: T): T {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
