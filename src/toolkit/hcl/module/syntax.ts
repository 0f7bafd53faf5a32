import { type Position, UserError } from "../../../support/errors";
import type { DefaultValue, JsonValue } from "./model";

/** As much of an expression as its type or its constant value depends on. Both syntaxes are read into this. */
export type Form =
  | { readonly kind: "literal"; readonly value: null | boolean | number | string }
  | { readonly kind: "template" | "arithmetic" | "logic" | "splat" }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "tuple"; readonly items: readonly Expression[] }
  | { readonly kind: "object"; readonly entries: readonly Entry[] }
  | { readonly kind: "access"; readonly target: Expression; readonly key: string | number | undefined }
  | {
      readonly kind: "call";
      readonly name: string;
      readonly args: readonly Expression[];
      readonly spread: boolean;
    }
  | { readonly kind: "conditional"; readonly branches: readonly Expression[] }
  | {
      readonly kind: "for";
      readonly result: "list" | "map" | "groups";
      readonly keyName: string | undefined;
      readonly valueName: string;
      readonly collection: Expression;
      readonly value: Expression;
    };

export type Expression = Form & { readonly text: string; readonly at: Position };

export interface Entry {
  /** Undefined when the key is computed. */
  readonly key: string | undefined;
  readonly value: Expression;
}

/**
 * The blocks that make up an interface. All but `locals` and the two of `terraform` carry a name.
 * Of a resource or a data source only the type is read, as the name of a `resource`.
 */
export type BlockKind =
  "variable" | "output" | "module" | "locals" | "terraform" | "required_providers" | "resource";

export const isResource = (kind = ""): boolean => ["resource", "data", "ephemeral"].includes(kind);

export interface Block {
  readonly kind: BlockKind;
  readonly name: string;
  readonly attributes: ReadonlyMap<string, Expression>;
  readonly at: Position;
}

const MAX_NESTING = 64;

export function checkNesting(depth: number, at: Position): void {
  if (depth > MAX_NESTING) {
    throw new UserError({
      message: `This is nested more than ${MAX_NESTING} levels deep.`,
      fix: "Flatten it.",
      at,
    });
  }
}

export function duplicate(what: string, at: Position, first: Position): UserError {
  return new UserError({
    message: `${what} is already declared at ${first.file}:${first.line}.`,
    fix: "Remove or rename one of them.",
    at,
  });
}

export function uniqueAttributes(pairs: readonly (readonly [string, Expression])[]): Map<string, Expression> {
  const attributes = new Map<string, Expression>();
  for (const [name, value] of pairs) {
    const first = attributes.get(name);
    if (first) throw duplicate(JSON.stringify(name), value.at, first.at);
    attributes.set(name, value);
  }
  return attributes;
}

function constantOf(expression: Expression): JsonValue | undefined {
  if (expression.kind === "literal") return expression.value;
  if (expression.kind === "tuple") {
    const items = expression.items.map(constantOf);
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (expression.kind !== "object") return undefined;
  const entries: [string, JsonValue][] = [];
  for (const { key, value } of expression.entries) {
    const constant = constantOf(value);
    if (key === undefined || constant === undefined) return undefined;
    entries.push([key, constant]);
  }
  return Object.fromEntries(entries);
}

export function defaultOf(expression: Expression): DefaultValue {
  return { text: expression.text, value: constantOf(expression) };
}
