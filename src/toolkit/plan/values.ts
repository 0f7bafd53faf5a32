import { isObject } from "../../support/objects";
import { withoutKeys } from "../terraform/references";
import { isSensitive, isUnknown, type Resource, type Value, type Values } from "./model";

export const isHidden = (value: Value | undefined): boolean => isUnknown(value) || isSensitive(value);
export const isText = (value: unknown): value is string => typeof value === "string";
export const isList = (value: Value | undefined): value is readonly Value[] => Array.isArray(value);
/** Whether a value is an object that shows its fields. */
export const isBlock = (value: Value | undefined): value is Values => isObject(value) && !isHidden(value);

/**
 * Returns the values that are set at a dotted path, through lists and blocks alike: a block is an object in the
 * synthesized JSON and a list in a plan. An unknown or sensitive value on the path is returned for all that is below it.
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

/** Whether a value is the wanted one. Terraform takes `"true"` for `true`, and some of the provider's flags are text. */
export const is = (value: Value | undefined, wanted: string | boolean): boolean =>
  typeof value !== "object" && String(value) === String(wanted);

/** Whether one of the values is the wanted one, or is hidden and so may be. */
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

/** Returns the value of JSON text, or nothing for any other value. */
export function parseJson(value: Value | undefined): Value | undefined {
  try {
    return isText(value) ? (JSON.parse(value) as Value) : undefined;
  } catch {
    return undefined;
  }
}
