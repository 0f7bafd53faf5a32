import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import { type Position, UserError } from "../../../support/errors";
import { LIMITS } from "../../site/limits";

type Path = readonly (string | number)[];

/** A value of a TOML file, with the line on which it is first named. */
export interface TomlValue {
  readonly value: unknown;
  readonly at: Position;
  /** The entries of a table, or the items of an array by their index. */
  readonly children: Map<string, TomlValue>;
}

export function parseToml(text: string, file: string): TomlValue {
  const root = { value: emptyTable(), at: { file }, children: new Map() };
  for (const node of parseSyntax(text, file).body) {
    if (node.type === "TOMLKeyValue") addPair(root, node, 0);
    else {
      const at = { file, line: node.loc.start.line };
      checkDepth(node.key.keys.length, at);
      const table = define(root, node.resolvedKey, emptyTable(), at);
      for (const pair of node.body) addPair(table, pair, 0);
    }
  }
  return root;
}

function parseSyntax(text: string, file: string): AST.TOMLTopLevelTable {
  try {
    return parseTOML(text, { tomlVersion: "1.1" }).body[0];
  } catch (error) {
    // The parser runs out of stack on thousands of nested brackets, and on a value of about 100,000 characters.
    if (error instanceof RangeError) {
      const message = `A value is far past the limit of ${LIMITS.valueLength} characters or ${LIMITS.depth} levels.`;
      throw new UserError("too-large", { message, fix: "Shorten it.", at: { file } });
    }
    if (!(error instanceof ParseError)) throw error;
    throw new UserError("invalid-file", {
      message: `This is not valid TOML: ${error.message.replace(/^./, (first) => first.toLowerCase())}.`,
      fix: "Correct it, and import again.",
      at: { file, ...placeOfError(text, error) },
    });
  }
}

/** The parser notices an unfinished line only when it meets the next line that is not blank or a comment. */
function placeOfError(text: string, { message, lineNumber, column }: ParseError): Omit<Position, "file"> {
  if (!message.includes("on the same line")) return { line: lineNumber, column: column + 1 };
  const above = text.split("\n", lineNumber - 1);
  return { line: above.findLastIndex((line) => /^\s*[^\s#]/.test(line)) + 1 };
}

/** It has no prototype, so that `__proto__` is a key like any other. */
function emptyTable(): unknown {
  return Object.create(null);
}

function addPair(table: TomlValue, { key, value }: AST.TOMLKeyValue, depth: number): void {
  const path = key.keys.map((each) => (each.type === "TOMLBare" ? each.name : each.value));
  addValue(table, path, value, depth + path.length);
}

function addValue(parent: TomlValue, path: Path, node: AST.TOMLContentNode, depth: number): void {
  const at = { file: parent.at.file, line: node.loc.start.line };
  checkDepth(depth, at);
  if (node.type === "TOMLValue") define(parent, path, node.value, at);
  else if (node.type === "TOMLArray") {
    const array = define(parent, path, [], at);
    for (const [index, item] of node.elements.entries()) addValue(array, [index], item, depth + 1);
  } else {
    const table = define(parent, path, emptyTable(), at);
    for (const pair of node.body) addPair(table, pair, depth);
  }
}

/** Returns the value at `path`. If it is new, it is set to `value`, and the tables and arrays above it are made. */
function define(parent: TomlValue, [step, ...rest]: Path, value: unknown, at: Position): TomlValue {
  if (step === undefined) return parent;
  const key = String(step);
  const container = typeof rest[0] === "number" ? [] : emptyTable();
  const child = parent.children.get(key) ?? {
    value: rest.length > 0 ? container : value,
    at,
    children: new Map(),
  };
  parent.children.set(key, child);
  (parent.value as Record<string, unknown>)[key] = child.value;
  return define(child, rest, value, at);
}

function checkDepth(depth: number, at: Position): void {
  if (depth <= LIMITS.depth) return;
  const message = `Values are nested deeper than the limit of ${LIMITS.depth} levels.`;
  throw new UserError("too-large", { message, fix: "Flatten them.", at });
}
