import { isDeepStrictEqual } from "node:util";
import { fromBase64 } from "../plan/base64";
import { child, isNested } from "../plan/compare";
import type { Value } from "../plan/model";

/** Shorter strings, such as `true`, would match all over a plan. */
const SHORTEST_SECRET = 6;

const SETTING = /(^|_)(id|identity|name|policy|protocols?|type)$/;

export interface MaskOptions {
  /** Strings that are sensitive somewhere in the plan. Providers copy such values into attributes with no mark. */
  readonly secrets?: readonly string[];
  /** The value before the change, so that a secret that changes can say so. */
  readonly previous?: { readonly value: unknown };
}

/**
 * Joins a value of Terraform's JSON with its marks, which have the value's shape and `true` where they apply.
 * Nothing sensitive is left in the result.
 */
export function mask(
  value: unknown,
  sensitive: unknown,
  unknown?: unknown,
  options: MaskOptions = {},
): Value {
  const { secrets = [], previous } = options;
  if (unknown === true) return { $unknown: true };
  const isCopy = typeof value === "string" && secrets.length > 0 && holdsAny(value, secrets);
  // Schemas mark attributes such as `password` even while they are unset.
  if ((sensitive === true && value !== null && value !== undefined) || isCopy) {
    const changed = previous && (!isDeepStrictEqual(previous.value, value) || hasMark(unknown));
    return changed ? { $sensitive: true, changed: true } : { $sensitive: true };
  }
  if (!isNested(value)) return (value ?? null) as Value;

  const inner = (key: string): Value =>
    mask(child(value, key), child(sensitive, key), child(unknown, key), {
      secrets,
      previous: previous && { value: child(previous.value, key) },
    });
  if (Array.isArray(value)) return value.map((_, index) => inner(String(index)));
  // An unknown attribute is left out of the value, and stands only in the marks.
  const pending = Object.keys(isNested(unknown) ? unknown : {}).filter((key) => child(unknown, key) === true);
  return Object.fromEntries(
    [...new Set([...Object.keys(value), ...pending])].sort().map((key) => [key, inner(key)]),
  );
}

/** Whether a text holds a secret, also in base64, since a report decodes user data. */
function holdsAny(text: string, secrets: readonly string[]): boolean {
  const decoded = fromBase64(text)?.text ?? "";
  return secrets.some((secret) => text.includes(secret) || decoded.includes(secret));
}

/** Whether Terraform's marks apply to a value, or to any part of it. */
export function hasMark(marks: unknown): boolean {
  return marks === true || (isNested(marks) && Object.values(marks).some(hasMark));
}

/**
 * The strings of a value that its marks call sensitive. Terraform marks a whole set of blocks for one secret in it, so
 * there the attributes that only name or configure something are left out: a word such as "bucket" would match everywhere.
 */
export function secretsIn(value: unknown, sensitive: unknown, inBlocks = false): string[] {
  if (typeof value === "string") return sensitive === true && value.length >= SHORTEST_SECRET ? [value] : [];
  if (!isNested(value) || !sensitive) return [];
  return Object.entries(value).flatMap(([key, item]) => {
    if (inBlocks && SETTING.test(key)) return [];
    if (sensitive === true) return secretsIn(item, true, inBlocks);
    const mark = child(sensitive, key);
    return secretsIn(item, mark, mark === true && Array.isArray(item));
  });
}
