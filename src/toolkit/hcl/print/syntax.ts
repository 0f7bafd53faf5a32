/** An expression, without the parentheses and quoting of its source. */
export type Expression =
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
  /** A string is written as it is, as the attribute names of a type must be. */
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
