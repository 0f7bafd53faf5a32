// Compares the values of plans and states, in which providers have several ways to write the same thing.
import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../support/objects";
import { tryParseJson } from "../../support/try-json";
import { isUnknown, type Value } from "./model";

/** Whether a value is a list or an object. */
export const isNested = (value: unknown): value is Readonly<Record<string, unknown>> =>
  Array.isArray(value) || isObject(value);

/** Returns a list's item or an object's own field. Keys come from users, and may be `constructor`. */
export const child = (value: unknown, key: string | number): unknown =>
  isNested(value) && Object.hasOwn(value, key) ? value[key] : undefined;

/** Returns the path of a field or an item, as in `rule[0].name` or `tags["a b"]`. */
export function childPath(path: string, key: string | number): string {
  if (typeof key === "number" || !/^[\w-]+$/.test(key)) return `${path}[${JSON.stringify(key)}]`;
  return path === "" ? key : `${path}.${key}`;
}

/** Whether a value is unset. Providers write that as null, as "", or as an empty list or object. */
export const isEmpty = (value: unknown): boolean =>
  isNested(value) ? Object.keys(value).length === 0 : (value ?? "") === "";

/** Whether a value is empty, 0 or false: what providers write, on the first refresh, for a setting that was left out. */
export const isBlank = (value: unknown): boolean => !value || isEmpty(value);

/** The differences that a comparison overlooks. */
interface Tolerance {
  /** Returns whether two values match, or nothing to have them compared part by part. */
  readonly values: (a: unknown, b: unknown) => boolean | undefined;
  /** Returns whether two lists match although their items don't, position by position. */
  readonly sets: (a: readonly unknown[], b: readonly unknown[]) => boolean;
}

function matches(a: unknown, b: unknown, tolerance: Tolerance): boolean {
  const verdict = tolerance.values(a, b);
  if (verdict !== undefined) return verdict;
  const matchesAt = (key: string): boolean => matches(child(a, key), child(b, key), tolerance);
  if (Array.isArray(a) && Array.isArray(b))
    return (a.length === b.length && Object.keys(a).every(matchesAt)) || tolerance.sets(a, b);
  return isObject(a) && isObject(b) ? Object.keys({ ...a, ...b }).every(matchesAt) : a === b;
}

const AFTER_REFRESH: Tolerance = {
  values(a, b) {
    if (a === null || b === null) return isBlank(a) && isBlank(b);
    return isNested(a) && isNested(b) ? undefined : isDeepStrictEqual(parsed(a), parsed(b));
  },
  // Sets are sorted by content, so blanks can reorder them. The very same items in a new order are a change.
  sets: (a, b) =>
    a.length === b.length && unmatched(a, b).length === 0 && unmatched(a, b, isDeepStrictEqual).length > 0,
};

const AFTER_PREVIEW: Tolerance = {
  values(expected, found) {
    if (isUnknown(expected as Value) || (isEmpty(expected) && isEmpty(found))) return true;
    return isUnknown(found as Value) ? false : undefined;
  },
  // A set's order, and which of its elements turn out equal, depend on the values that were unknown.
  sets: (expected, found) =>
    JSON.stringify(expected).includes('"$unknown":true') &&
    found.length <= expected.length &&
    found.every((item) => expected.some((each) => fits(each, item))) &&
    expected.every((each) => found.some((item) => fits(each, item))),
};

/** Whether two values mean the same. Null equals a blank, and JSON text is equal however it is laid out. */
export const isSame = (a: unknown, b: unknown): boolean => matches(a, b, AFTER_REFRESH);

/** Whether `found` is a value that `expected` allows. An unknown part of `expected` allows anything. */
export const fits = (expected: unknown, found: unknown): boolean => matches(expected, found, AFTER_PREVIEW);

/** Returns the positions of the items that have no equal of their own among the others. */
export function unmatched(items: readonly unknown[], others: readonly unknown[], equal = isSame): number[] {
  const free = [...others];
  return items.flatMap((item, index) => {
    const match = free.findIndex((other) => equal(item, other));
    if (match === -1) return [index];
    free.splice(match, 1);
    return [];
  });
}

function parsed(value: unknown): unknown {
  return typeof value === "string" && /^\s*[[{]/.test(value) ? (tryParseJson(value) ?? value) : value;
}
