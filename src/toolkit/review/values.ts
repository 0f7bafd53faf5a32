import { isSensitive, isUnknown, type Value, type Values } from "../plan/model";

export const UNKNOWN = "(known after apply)";
export const SENSITIVE = "(sensitive value)";

export const isList = (value: Value | undefined): value is readonly Value[] => Array.isArray(value);

export const isHidden = (value: Value | undefined): boolean => isUnknown(value) || isSensitive(value);

export const isRecord = (value: Value | undefined): value is Values =>
  typeof value === "object" && value !== null && !isList(value) && !isHidden(value);

/** Providers write an unset attribute in all of these ways. */
export function isEmpty(value: Value | undefined): boolean {
  if (value === undefined || value === null || value === "") return true;
  return typeof value === "object" && Object.keys(value).length === 0;
}

/** Keys come from users, and may be `constructor`. */
export function field(value: Value | undefined, key: string): Value | undefined {
  return isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** One value or several, as a list. */
export function items(value: Value | undefined): readonly Value[] {
  if (isEmpty(value)) return [];
  return isList(value) ? value : [value ?? null];
}

/** A whole value on one line, much as HCL writes it. */
export function spelled(value: Value | undefined): string {
  if (isUnknown(value)) return UNKNOWN;
  if (isSensitive(value)) return SENSITIVE;
  if (isList(value)) return `[${value.map(spelled).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value ?? null);
  const fields = Object.entries(value).map(([key, item]) => `${spell(key)} = ${spelled(item)}`);
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}

export const isName = (key: string): boolean => /^[\w-]+$/.test(key);
export const spell = (key: string): string => (isName(key) ? key : JSON.stringify(key));

/** A value as it stands in a sentence. */
export const words = (value: Value | undefined): string =>
  typeof value === "string" ? value : spelled(value);

export const strings = (value: Value | undefined): string[] => items(value).map(words);
