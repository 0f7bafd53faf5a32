import type { Position } from "../../../support/errors";

/** The arguments and blocks of a file or of a block. */
export interface Body {
  readonly attributes: ReadonlyMap<string, Expression>;
  readonly blocks: ParsedBlock[];
}

export interface ParsedBlock extends Body {
  readonly type: string;
  readonly labels: readonly string[];
  readonly at: Position;
}

/** An expression as a file spells it, and its place there. */
export interface Origin {
  readonly text: string;
  readonly at: Position;
}

/** An expression, without the parentheses and quoting of its source. One that was read from a file has an `origin`. */
export type Expression = Form & { origin?: Origin };

type Form =
  /** A number without its sign. */
  | { kind: "number"; text: string }
  /** A variable or a keyword. */
  | { kind: "name"; text: string }
  | Template
  | { kind: "tuple"; items: Expression[] }
  | { kind: "object"; entries: Entry[] }
  | Call
  | Traversal
  | { kind: "unary"; operator: string; operand: Expression }
  | Operation
  | { kind: "conditional"; condition: Expression; yes: Expression; no: Expression }
  | For;

export interface Template {
  kind: "template";
  parts: Part[];
}

/** Strings are plain text: escapes are decoded and `~` has been applied. */
export type Part = string | Tag;

/** `${expression}`, or with a `directive` such as "if" or "endfor", `%{directive expression}`. */
export interface Tag {
  directive?: string;
  variables?: string[];
  expression?: Expression;
}

export interface Entry {
  /** A string is a key without quotes, as the attribute names of a type must be. */
  key: Expression | string;
  value: Expression;
}

export interface Call {
  kind: "call";
  name: string;
  items: Expression[];
  spread: boolean;
}

export interface Traversal {
  kind: "traversal";
  source: Expression;
  /** An index, or the text of a step: `.name`, `.0`, `.*` or `[*]`. */
  steps: (Expression | string)[];
}

/** A run of operators of one precedence: flat, so that a long sum isn't deep. */
export interface Operation {
  kind: "operation";
  /** From 0 for `||` to 5 for `*`. From 4 on, the operators are arithmetic. */
  level: number;
  first: Expression;
  rest: { operator: string; operand: Expression }[];
}

export interface For {
  kind: "for";
  variables: string[];
  collection: Expression;
  key?: Expression;
  value: Expression;
  grouped: boolean;
  condition?: Expression;
}

export const KEYWORDS = new Set(["null", "true", "false"]);

export const plainText = (text: string): Template => ({ kind: "template", parts: [text] });

/** The text of a string that holds no interpolation or directive. */
export function textOf(node: Expression): string | undefined {
  if (node.kind !== "template") return undefined;
  return node.parts.every((part) => typeof part === "string") ? node.parts.join("") : undefined;
}

/** Returns the value of a string, a number, a bool or null that is written out. */
export function scalarOf(node: Expression): string | number | boolean | null | undefined {
  if (node.kind === "number") return Number(node.text);
  if (node.kind === "unary" && node.operator === "-" && node.operand.kind === "number")
    return -Number(node.operand.text);
  if (node.kind === "name" && KEYWORDS.has(node.text))
    return node.text === "null" ? null : node.text === "true";
  return textOf(node);
}

/** Returns the key that an object's entry or a traversal's step names, unless that is computed or a splat. */
export function keyOf(key: Expression | string): string | undefined {
  if (typeof key !== "string") return scalarOf(key)?.toString();
  return key.includes("*") ? undefined : key.replace(/^\./, "");
}

export function childrenOf(node: Expression): Expression[] {
  const present = (nodes: (Expression | string | undefined)[]): Expression[] =>
    nodes.filter((child) => typeof child === "object");
  switch (node.kind) {
    case "number":
    case "name":
      return [];
    case "template":
      return present(node.parts.map((part) => (typeof part === "string" ? part : part.expression)));
    case "tuple":
    case "call":
      return node.items;
    case "object":
      return present(node.entries.flatMap(({ key, value }) => [key, value]));
    case "traversal":
      return present([node.source, ...node.steps]);
    case "unary":
      return [node.operand];
    case "operation":
      return [node.first, ...node.rest.map(({ operand }) => operand)];
    case "conditional":
      return [node.condition, node.yes, node.no];
    case "for":
      return present([node.collection, node.key, node.value, node.condition]);
  }
}

export const contains = (node: Expression, test: (node: Expression) => boolean): boolean =>
  test(node) || childrenOf(node).some((child) => contains(child, test));
