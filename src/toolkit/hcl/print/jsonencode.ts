import { isObject } from "../../../support/objects";
import { MAX_DEPTH } from "../syntax/scanner";
import type { Json } from "./model";

/** Go's releases differ on \b and \f, and Terraform's normalization may join a mark to an escape's last letter. */
const UNSTABLE = /[\b\f\p{M}\p{Surrogate}]/u;

/** The object or list for which Terraform's `jsonencode` returns this very text, if there is one. */
export function decodeExactly(text: string): Json | undefined {
  if (!/^(?:\{"|\[[^\]])/.test(text) || text !== text.normalize()) return undefined;
  try {
    const json = JSON.parse(text) as Json;
    return encode(json, 0) === text ? json : undefined;
  } catch {
    return undefined;
  }
}

/** Encodes as Terraform does: keys in byte order, no exponents, HTML's characters escaped. Throws when unsure. */
function encode(json: Json, depth: number): string {
  if (depth > MAX_DEPTH) throw new RangeError("too deep");
  if (Array.isArray(json)) return `[${json.map((item) => encode(item, depth + 1)).join(",")}]`;
  if (isObject(json)) {
    const entries = Object.entries(json as Record<string, Json>)
      .sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
      .map(([key, value]) => `${encode(key, depth)}:${encode(value, depth + 1)}`);
    return `{${entries.join(",")}}`;
  }
  const text = JSON.stringify(json);
  if (typeof json === "string" ? UNSTABLE.test(json) : /\de/.test(text))
    throw new RangeError("no stable form");
  return text.replace(
    /[<>&\u2028\u2029]/g,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
