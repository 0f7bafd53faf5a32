// Words for values. They run in a browser too.
import { isSensitive, isUnknown, type Value } from "../plan/model";
import { isBlock, isList } from "../plan/values";

export const UNKNOWN = "(known after apply)";
export const SENSITIVE = "(sensitive value)";

/** A whole value on one line, much as HCL writes it. */
export function spelled(value: Value | undefined): string {
  if (isUnknown(value)) return UNKNOWN;
  if (isSensitive(value)) return SENSITIVE;
  if (isList(value)) return `[${value.map(spelled).join(", ")}]`;
  if (!isBlock(value)) return JSON.stringify(value ?? null);
  const fields = Object.entries(value).map(([key, item]) => `${spell(key)} = ${spelled(item)}`);
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}

/** A key as HCL writes it. */
export const spell = (key: string): string => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));

/** A value as it stands in a sentence. */
export const words = (value: Value | undefined): string =>
  typeof value === "string" ? value : spelled(value);
