import type { Node } from "web-tree-sitter";
import { type Position, UserError } from "../../../support/errors";
import { checkNesting, type Entry, type Expression, type Form } from "./syntax";

export interface Source {
  readonly file: string;
  readonly text: string;
  /** The place of the JSON string that the text came from. */
  readonly within?: Position;
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", '"': '"', "\\": "\\" };

export function childrenOf(node: Node): Node[] {
  return node.namedChildren.filter((child) => child.type !== "comment");
}

export function textOf(node: Node, source: Source): string {
  return source.text.slice(node.startIndex, node.endIndex);
}

export function positionOf({ startPosition }: Node, source: Source): Position {
  return (
    source.within ?? { file: source.file, line: startPosition.row + 1, column: startPosition.column + 1 }
  );
}

/** An `expression` node is a term followed by its attributes, indexes and splats. */
export function readExpression(node: Node, source: Source, depth = 0): Expression {
  const place = { text: textOf(node, source), at: positionOf(node, source) };
  const [term = node, ...steps] = childrenOf(node);
  checkNesting(depth + steps.length, place.at);
  let expression: Expression = { ...readTerm(term, source, depth + 1), ...place };
  if (term.type === "operation") return expression;
  for (const step of steps) {
    if (step.type === "splat") return readSplat(step, place);
    expression = { kind: "access", target: expression, key: keyOf(step, source, depth + 1), ...place };
  }
  return expression;
}

/** The steps after `[*]` apply to each element, but an index after `.*` applies to the list. */
function readSplat(step: Node, place: Pick<Expression, "text" | "at">): Expression {
  const list: Expression = { kind: "splat", ...place };
  const [splat = step] = childrenOf(step);
  const isIndexed = splat.type === "attr_splat" && childrenOf(splat).some(({ type }) => type === "index");
  return isIndexed ? { kind: "access", target: list, key: undefined, ...place } : list;
}

function keyOf(step: Node, source: Source, depth: number): string | number | undefined {
  const [inner = step] = childrenOf(step);
  if (inner.type === "identifier") return textOf(inner, source);
  const [index] = childrenOf(inner);
  if (!index) return Number(textOf(inner, source).slice(1));
  const key = readExpression(index, source, depth);
  return key.kind === "literal" && (typeof key.value === "string" || typeof key.value === "number")
    ? key.value
    : undefined;
}

function readTerm(node: Node, source: Source, depth: number): Form {
  const [first = node, second] = childrenOf(node);
  const expressionsIn = (parent: Node | undefined): Expression[] =>
    (parent ? childrenOf(parent) : [])
      .filter(({ type }) => type === "expression")
      .map((child) => readExpression(child, source, depth));

  switch (node.type) {
    case "expression":
      return readExpression(node, source, depth);
    case "variable_expr":
      return { kind: "name", name: textOf(node, source) };
    case "literal_value":
    case "template_expr":
      return readScalar(first, source, depth);
    case "collection_value":
      if (first.type === "tuple") return { kind: "tuple", items: expressionsIn(first) };
      return { kind: "object", entries: readEntries(first, source, depth) };
    case "function_call": {
      const spread = second !== undefined && childrenOf(second).some(({ type }) => type === "ellipsis");
      return { kind: "call", name: textOf(first, source), args: expressionsIn(second), spread };
    }
    case "conditional": {
      // The grammar groups `a ? b : c ? d : e` from the left, so a bare conditional in front holds branches too.
      const chained = childrenOf(first)[0]?.type === "conditional";
      return { kind: "conditional", branches: expressionsIn(node).slice(chained ? 0 : 1) };
    }
    case "for_expr":
      return readFor(first, source, depth);
    default:
      return readOperation(first, source);
  }
}

function readOperation(node: Node, source: Source): Form {
  const text = textOf(node, source);
  if (/^-\d+(\.\d+)?([eE][+-]?\d+)?$/.test(text)) return { kind: "literal", value: Number(text) };
  return { kind: node.children.some(({ type }) => /^[-+*/%]$/.test(type)) ? "arithmetic" : "logic" };
}

function readEntries(node: Node, source: Source, depth: number): Entry[] {
  return childrenOf(node)
    .filter(({ type }) => type === "object_elem")
    .map((element) => {
      const [keyNode = element, valueNode = element] = childrenOf(element);
      const key = readExpression(keyNode, source, depth);
      const value = readExpression(valueNode, source, depth);
      if (key.kind === "literal") return { key: String(key.value), value };
      return { key: key.kind === "name" && key.text === key.name ? key.name : undefined, value };
    });
}

function readFor(node: Node, source: Source, depth: number): Form {
  const parts = childrenOf(node);
  const intro = childrenOf(parts.find(({ type }) => type === "for_intro") ?? node);
  const names = intro.filter(({ type }) => type === "identifier").map((name) => textOf(name, source));
  const grouped = parts.some(({ type }) => type === "ellipsis");
  return {
    kind: "for",
    result: node.type === "for_tuple_expr" ? "list" : grouped ? "groups" : "map",
    keyName: names.at(-2),
    valueName: names.at(-1) ?? "",
    collection: readExpression(intro.at(-1) ?? node, source, depth),
    value: readExpression(parts.findLast(({ type }) => type === "expression") ?? node, source, depth),
  };
}

function readScalar(node: Node, source: Source, depth: number): Form {
  const text = textOf(node, source);
  if (node.type === "null_lit") return { kind: "literal", value: null };
  if (node.type === "bool_lit") return { kind: "literal", value: text === "true" };
  if (node.type === "numeric_lit") return { kind: "literal", value: Number(text) };

  const heredoc = node.type === "heredoc_template";
  const dynamic = childrenOf(node).filter(({ type }) => /^template_(interpolation|directive)$/.test(type));
  const [only] = dynamic;
  if (!only) {
    const literal = heredoc ? heredocText(text) : quotedText(text, positionOf(node, source));
    return { kind: "literal", value: literal.replace(/([$%])\1\{/g, "$1{") };
  }
  // "${x}" is x itself, whatever its type.
  const inner = childrenOf(only).find(({ type }) => type === "expression");
  return inner && text === `"${textOf(only, source)}"`
    ? readExpression(inner, source, depth)
    : { kind: "template" };
}

function quotedText(text: string, at: Position): string {
  if (text.includes("\n")) {
    throw new UserError({
      message: "This string does not end on its line.",
      fix: "Close it, or use a heredoc.",
      at,
    });
  }
  return text
    .slice(1, -1)
    .replace(/\\(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g, (whole, code: string) => {
      const character = code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : ESCAPES[code];
      if (character === undefined) {
        throw new UserError({
          message: `${whole} is not an escape in HCL.`,
          fix: "Double the backslash.",
          at,
        });
      }
      return character;
    });
}

function heredocText(text: string): string {
  const lines = text.split("\n").slice(1, -1);
  const indent = text.startsWith("<<-")
    ? lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity)
    : 0;
  return lines.map((line) => `${line.trim() ? line.slice(indent) : line}\n`).join("");
}
