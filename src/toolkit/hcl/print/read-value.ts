import { parseBare, parseTemplate } from "../syntax/parse";
import { checkDepth, HclError } from "../syntax/scanner";
import { type Entry, type Expression, plainText, textOf } from "../syntax/tree";
import { decodeExactly } from "./jsonencode";
import { type Json, RawNumber, type Value } from "./model";
import { inline } from "./write-inline";

const JSON_NUMBER = /^(-?)(\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)$/;

/** The expression that means what the JSON means. Comments found inside it are added to `comments`. */
export function readValue({ kind, json }: Value, comments: string[] = [], depth = 0): Expression {
  checkDepth(depth);
  if (json === null || typeof json === "boolean") return { kind: "name", text: String(json) };
  if (typeof json === "number") return readNumber(Object.is(json, -0) ? "-0" : String(json));
  if (json instanceof RawNumber) return readNumber(json.text);
  if (typeof json === "string") {
    const node = readString(kind, json, comments, depth);
    const document = kind === "expression" ? decodeExactly(textOf(node) ?? "") : undefined;
    if (document === undefined) return node;
    return {
      kind: "call",
      name: "jsonencode",
      items: [readValue({ kind: "literal", json: document })],
      spread: false,
    };
  }

  const read = (child: Json): Expression => readValue({ kind, json: child }, comments, depth + 1);
  if (Array.isArray(json)) return { kind: "tuple", items: json.map(read) };
  const entries = Object.entries(json).map(([name, child]): Entry => {
    const key = readString(kind, name, comments, depth);
    return { key: kind === "bare" ? inline(key) : key, value: read(child) };
  });
  return { kind: "object", entries };
}

export function readString(
  kind: Value["kind"],
  text: string,
  comments: string[] = [],
  depth = 0,
): Expression {
  if (/\p{Surrogate}/u.test(text))
    throw new HclError("The text holds half of a surrogate pair, which UTF-8 cannot express. Remove it.");
  if (kind === "literal") return plainText(text);
  const parse = kind === "expression" || text.startsWith("${") ? parseTemplate : parseBare;
  return parse(text, { depth, comments });
}

function readNumber(source: string): Expression {
  const [, sign, text] = JSON_NUMBER.exec(source) ?? [];
  if (!text) throw new HclError(`${source} is not a number that Terraform can read.`);
  const number: Expression = { kind: "number", text };
  return sign ? { kind: "unary", operator: sign, operand: number } : number;
}
