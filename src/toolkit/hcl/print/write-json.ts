// JSON in a long string, as an expression over several lines that yields the same string.
import { type Expression, type Part, plainText, type Template, textOf } from "../syntax/tree";
import { type JsonLine, jsonLines } from "./json-lines";
import { decodeExactly } from "./jsonencode";
import { readValue } from "./read-value";
import { heredoc } from "./write-heredoc";
import { inline } from "./write-inline";

/** The functions whose result never holds a line break. */
const ONE_LINE =
  /^(jsonencode|length|tonumber|tobool|urlencode|base64(encode|gzip)|(file)?(base64)?(md5|sha\d+))$/;

const call = (name: string, ...items: Expression[]): Expression => ({
  kind: "call",
  name,
  items,
  spread: false,
});

/** Returns a call of `jsonencode` that yields this very text, with its final newline if it has one. */
export function asJsonencode(node: Template): Expression | undefined {
  const text = textOf(node) ?? "";
  const json = decodeExactly(text.replace(/\n$/, ""));
  if (json === undefined) return undefined;
  const encoded = call("jsonencode", readValue({ kind: "literal", json }));
  return text.endsWith("\n") ? call("format", plainText("%s\n"), encoded) : encoded;
}

/** Whether taking out each line break and the spaces after it gives the line back, whatever is interpolated. */
function survivesRejoining({ parts }: JsonLine): boolean {
  const text = parts.map((part) => (typeof part === "string" ? part : "_")).join("");
  const isOneLine = (part: Part): boolean =>
    typeof part === "string" || (part.expression?.kind === "call" && ONE_LINE.test(part.expression.name));
  // Editors strip a space that ends a line.
  return !/^\s|\s$|\n/.test(text) && parts.every(isOneLine);
}

/** Returns the lines indented in a heredoc, in a call that takes the breaks and the indentation out again. */
function rejoined(lines: readonly JsonLine[], indent: string): string | undefined {
  const parts = lines.flatMap(({ depth, parts: own }) => ["  ".repeat(depth), ...own, "\n"]).filter(Boolean);
  const text = lines.every(survivesRejoining) && heredoc({ kind: "template", parts }, indent, false);
  return text ? `replace(${text}\n${indent}, "/\\n */", "")` : undefined;
}

/** Returns a string that holds JSON, broken over lines of about `width` columns. Nothing for any other string. */
export function brokenJson(node: Template, indent: string, width: number): string | undefined {
  const lines = jsonLines(node.parts, width - indent.length - 2);
  const last = lines?.at(-1);
  if (!lines || !last) return undefined;

  const closer = textOf({ kind: "template", parts: last.parts }) ?? "";
  if (closer.endsWith("\n")) {
    const text = rejoined([...lines.slice(0, -1), { depth: 0, parts: [closer.slice(0, -1)] }], indent);
    if (text) return `format("%s\\n", ${text})`;
  }
  const pieces = lines.map(({ parts }) => `${indent}  ${inline({ kind: "template", parts })},\n`);
  return rejoined(lines, indent) ?? `join("", [\n${pieces.join("")}${indent}])`;
}
