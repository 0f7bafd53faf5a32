import { UserError } from "../../../support/errors";
import { isObject } from "../../../support/objects";
import { escapeTags, IDENTIFIER } from "../language";
import { type Entry, type Expression, keyOf, scalarOf, textOf } from "../syntax/tree";
import type { DefaultValue, HclAttribute, HclType, JsonValue } from "./model";

export const ANY: HclType = { kind: "any" };

/** Returns the refusal of one expression in a module. */
export const mistake = (node: Expression, message: string, fix: string): UserError =>
  new UserError("invalid-module", { message, fix, at: node.origin?.at });

/** Reads a `type` argument. Only there, and not within a type, Terraform takes `list` and `map` alone. */
export function readDeclaredType(node: Expression): HclType {
  const text = node.origin?.text;
  return text === "list" || text === "map" ? { kind: text, element: ANY } : readType(node);
}

function readType(node: Expression): HclType {
  if (isPlain(node) && node.kind === "name") {
    const { text } = node;
    if (text === "string" || text === "number" || text === "bool" || text === "any") return { kind: text };
  }
  if (isPlain(node) && node.kind === "call" && node.items[0] && node.items.length === 1) {
    const [name, inner] = [node.name, node.items[0]];
    if (name === "list" || name === "set" || name === "map") return { kind: name, element: readType(inner) };
    if (name === "tuple" && inner.kind === "tuple" && isPlain(inner))
      return { kind: name, elements: inner.items.map(readType) };
    if (name === "object" && inner.kind === "object" && isPlain(inner))
      return { kind: name, attributes: readAttributes(inner.entries) };
  }
  const quoted = textOf(node)?.replace(/^(list|map)$/, "$1(string)");
  throw mistake(
    node,
    `${node.origin?.text.replace(/\s+/g, " ").slice(0, 80)} is not a type.`,
    quoted && /^[\w()]{1,80}$/.test(quoted)
      ? `Terraform takes no type in quotes. Write ${quoted}.`
      : "Use string, number, bool, any, list(T), set(T), map(T), tuple([T]) or object({ name = T }).",
  );
}

/** Whether no parentheses or quotes enclose it. They change nothing in a value, but a type can't have them. */
const isPlain = ({ origin }: Expression): boolean => !/^["(]/.test(origin?.text ?? "");

function readAttributes(entries: readonly Entry[]): HclAttribute[] {
  const seen = new Set<string>();
  return entries.map(({ key: name, value }) => {
    if (typeof name !== "string")
      throw mistake(name, "An attribute needs a plain name.", "Write it without quotes or parentheses.");
    if (seen.has(name))
      throw mistake(value, `The attribute "${name}" is already declared.`, "Remove or rename one of them.");
    seen.add(name);
    const isOptional = value.kind === "call" && value.name === "optional" && value.items.length <= 2;
    const [type, fallback] = isOptional && isPlain(value) ? value.items : [];
    if (!type) return { name, type: readType(value), optional: false };
    return { name, type: readType(type), optional: true, default: fallback && defaultOf(fallback) };
  });
}

export function defaultOf(node: Expression): DefaultValue {
  return { text: node.origin?.text ?? "", value: constantOf(node) };
}

/** Returns the value of an expression that needs no evaluating. */
function constantOf(node: Expression): JsonValue | undefined {
  if (node.kind === "tuple") {
    const items = node.items.map(constantOf);
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (node.kind !== "object") return scalarOf(node);
  const entries = node.entries.map(({ key, value }) => [keyOf(key), constantOf(value)]);
  return entries.some((entry) => entry.includes(undefined))
    ? undefined
    : (Object.fromEntries(entries) as JsonValue);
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
  if (!isObject(value)) return escapeTags(JSON.stringify(value));
  return braces(Object.entries(value).map(([key, item]) => `${formatKey(key)} = ${formatValue(item)}`));
}

function formatKey(key: string): string {
  return IDENTIFIER.test(key) && key !== "for" ? key : formatValue(key);
}

function braces(entries: readonly string[]): string {
  return entries.length === 0 ? "{}" : `{ ${entries.join(", ")} }`;
}
