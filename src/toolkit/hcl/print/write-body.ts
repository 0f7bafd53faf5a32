import { IDENTIFIER } from "../language";
import { checkDepth, HclError } from "../syntax/scanner";
import type { Attribute, Block, Item, Value } from "./model";
import { readString, readValue } from "./read-value";
import { inline } from "./write-inline";
import { align, type Assignment, assignment } from "./write-layout";

/** A whole file, as `terraform fmt` would leave it. Throws `HclError` for what HCL cannot express. */
export function printHcl(items: Item[]): string {
  return body(items, [])
    .map((line) => `${line}\n`)
    .join("");
}

function body(items: Item[], parents: string[]): string[] {
  const indent = "  ".repeat(parents.length);
  const lines: string[] = [];
  let run: Assignment[] = [];
  const add = (more: string[]): void => {
    for (const line of [...align(run, indent), ...more]) if (line || lines.at(-1)) lines.push(line);
    run = [];
  };

  for (const [index, item] of items.entries()) {
    // A comment stays with the block that it introduces.
    if (items[index - 1]?.kind !== "comment" && introducesBlock(items, index)) add([""]);
    if (item.kind === "blank") add([""]);
    else if (item.kind === "comment") add(comment(item.text, indent));
    else if (item.kind === "block") add([block(item, parents), ""]);
    else {
      const comments: string[] = [];
      const next = attribute(item, indent, comments);
      if (comments.length > 0) add(comments.flatMap((text) => comment(text, indent)));
      run.push(next);
    }
  }
  add([]);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

function introducesBlock(items: Item[], start: number): boolean {
  let index = start;
  while (items[index]?.kind === "comment") index++;
  return items[index]?.kind === "block";
}

const comment = (text: string, indent: string): string[] =>
  text.split(/\r\n?|\n/).map((line) => `${indent}# ${line}`.trimEnd());

function block({ type, labels, body: items }: Block, parents: string[]): string {
  const indent = "  ".repeat(parents.length);
  const path = [...parents, [type, ...labels].join(".")];
  const head = at(path.join("."), () => {
    checkDepth(parents.length);
    return [checkName(type), ...labels.map((label) => inline(readString("literal", label)))].join(" ");
  });
  const lines = body(items, path);
  return lines.length > 0 ? `${indent}${head} {\n${lines.join("\n")}\n${indent}}` : `${indent}${head} {}`;
}

function attribute({ name, value, path }: Attribute, indent: string, comments: string[]): Assignment {
  return at(path, () => {
    const node = readValue(name === "type" ? completeType(value) : value, comments);
    return assignment(checkName(name), node, indent, value.kind === "expression");
  });
}

/** `fmt` spells out the element type that a plain `list` or `map` implies. */
function completeType(value: Value): Value {
  if (value.kind !== "bare" || typeof value.json !== "string") return value;
  return { kind: "bare", json: value.json.replace(/^(list|map|set)$/, "$1(any)") };
}

function checkName(name: string): string {
  if (IDENTIFIER.test(name)) return name;
  throw new HclError(
    `${JSON.stringify(name)} cannot be a name in HCL. Use letters, digits, "_" and "-", starting with a letter or "_".`,
  );
}

function at<T>(path: string, print: () => T): T {
  try {
    return print();
  } catch (error) {
    throw error instanceof HclError ? new HclError(error.message, path) : error;
  }
}
