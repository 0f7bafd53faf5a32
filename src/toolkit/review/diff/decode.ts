import { type Decoded, fromBase64, MAX_DECODED_BYTES } from "../../plan/base64";
import { isObject } from "../../../support/objects";

const MAX_JSON_DEPTH = 32;
export const ENCODED_ATTRIBUTE = /user_?data|base64/;

/** The text that a reviewer would want to read in place of an attribute's string. */
export function decode(attribute: string, raw: string): Decoded {
  if (raw.length > MAX_DECODED_BYTES) return { text: raw, encodings: [] };
  const inner = (ENCODED_ATTRIBUTE.test(attribute) && fromBase64(raw)) || { text: raw, encodings: [] };
  const json = indentedJson(inner.text);
  return json === undefined ? inner : { text: json, encodings: [...inner.encodings, "JSON"] };
}

function indentedJson(text: string): string | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return JSON.stringify(withSortedKeys(JSON.parse(text), 0), null, 2);
  } catch {
    return undefined;
  }
}

/** Sorts keys, since AWS returns them in an order of its own. Throws for what couldn't be printed faithfully. */
function withSortedKeys(value: unknown, depth: number): unknown {
  if (depth > MAX_JSON_DEPTH) throw new RangeError("too deep to indent");
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    throw new RangeError("digits would be lost");
  if (Array.isArray(value)) return value.map((item) => withSortedKeys(item, depth + 1));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, item]) => [key, withSortedKeys(item, depth + 1)]),
  );
}
