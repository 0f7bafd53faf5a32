import { UserError } from "../../../support/errors";
import { IDENTIFIER } from "../language";
import { escapeTags } from "../print/text";
import type { HclAttribute, HclType } from "./model";
import { defaultOf, duplicate, type Expression } from "./syntax";

export const ANY: HclType = { kind: "any" };

/** The type in a `type` argument, which may use the spellings of Terraform 0.11. */
export function readDeclaredType(expression: Expression): HclType {
  if (expression.kind === "literal") {
    const { value } = expression;
    if (value === "string") return { kind: value };
    if (value === "list" || value === "map") return { kind: value, element: { kind: "string" } };
  }
  if (expression.kind === "name" && (expression.name === "list" || expression.name === "map")) {
    return { kind: expression.name, element: ANY };
  }
  return readType(expression);
}

function readType(expression: Expression): HclType {
  if (expression.kind === "name") {
    const { name } = expression;
    if (name === "string" || name === "number" || name === "bool" || name === "any") return { kind: name };
  }
  if (expression.kind === "call" && expression.args[0] && expression.args.length === 1) {
    const [name, inner] = [expression.name, expression.args[0]];
    if (name === "list" || name === "set" || name === "map") return { kind: name, element: readType(inner) };
    if (name === "tuple" && inner.kind === "tuple")
      return { kind: name, elements: inner.items.map(readType) };
    if (name === "object" && inner.kind === "object") {
      const seen = new Map<string, Expression>();
      const attributes = inner.entries.map(({ key, value }) => {
        if (key === undefined)
          throw new UserError({ message: "An attribute needs a plain name.", at: value.at });
        const first = seen.get(key);
        if (first) throw duplicate(`The attribute "${key}"`, value.at, first.at);
        seen.set(key, value);
        return readAttribute(key, value);
      });
      return { kind: name, attributes };
    }
  }
  throw new UserError({
    message: `${expression.text.replace(/\s+/g, " ").slice(0, 80)} is not a type.`,
    fix: "Use string, number, bool, any, list(T), set(T), map(T), tuple([T]) or object({ name = T }).",
    at: expression.at,
  });
}

function readAttribute(name: string, expression: Expression): HclAttribute {
  if (expression.kind === "call" && expression.name === "optional" && expression.args.length <= 2) {
    const [type, fallback] = expression.args;
    if (type) return { name, type: readType(type), optional: true, default: fallback && defaultOf(fallback) };
  }
  return { name, type: readType(expression), optional: false };
}

/** A type in HCL's spelling, on one line. */
export function formatType(type: HclType): string {
  if ("element" in type) return `${type.kind}(${formatType(type.element)})`;
  if (type.kind === "tuple") return `tuple([${type.elements.map(formatType).join(", ")}])`;
  if (type.kind === "object") return `object(${braces(type.attributes.map(formatAttribute))})`;
  return type.kind;
}

function formatAttribute({ name, type, optional, default: fallback }: HclAttribute): string {
  if (!optional) return `${formatKey(name)} = ${formatType(type)}`;
  const value =
    fallback?.value === undefined ? fallback?.text.replace(/\s+/g, " ") : formatValue(fallback.value);
  return `${formatKey(name)} = optional(${formatType(type)}${value === undefined ? "" : `, ${value}`})`;
}

/** A constant in HCL's spelling, on one line. */
export function formatValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatValue).join(", ")}]`;
  if (typeof value !== "object" || value === null) return escapeTags(JSON.stringify(value));
  return braces(Object.entries(value).map(([key, item]) => `${formatKey(key)} = ${formatValue(item)}`));
}

function formatKey(key: string): string {
  return IDENTIFIER.test(key) && key !== "for" ? key : formatValue(key);
}

function braces(entries: readonly string[]): string {
  return entries.length === 0 ? "{}" : `{ ${entries.join(", ")} }`;
}
