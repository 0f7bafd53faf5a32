// Expressions on one line, spaced as `terraform fmt` spaces them.
import {
  type Entry,
  type Expression,
  type For,
  KEYWORDS,
  type Operation,
  type Part,
  type Tag,
  textOf,
  type Traversal,
} from "../syntax/tree";
import { escapeQuoted } from "./characters";

const PLAIN_KEY = /^[A-Za-z_][\w-]*$/;

export function inline(node: Expression): string {
  switch (node.kind) {
    case "number":
    case "name":
      return node.text;
    case "template":
      return quoted(node.parts);
    case "tuple":
      return `[${node.items.map(inline).join(", ")}]`;
    case "object": {
      const entries = node.entries.map(({ key, value }) => `${inlineKey(key)} = ${inline(value)}`);
      return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
    }
    case "call":
      return `${node.name}(${node.items.map(inline).join(", ")}${node.spread ? "..." : ""})`;
    case "traversal":
      return grouped(node.source, needsParentheses(node.source)) + inlineSteps(node);
    case "unary":
      return node.operator + grouped(node.operand, isCompound(node.operand));
    case "operation":
      return operands(node).join(" ");
    case "conditional":
      return `${branch(node.condition)} ? ${branch(node.yes)} : ${branch(node.no)}`;
    case "for": {
      const text = `${forHead(node)} ${forResult(node, inline(node.value))}${node.condition ? ` ${afterKeyword("if", node.condition)}` : ""}`;
      return node.key ? `{ ${text} }` : `[${text}]`;
    }
  }
}

export function inlineKey(key: Entry["key"]): string {
  if (typeof key === "string") return key;
  const text = textOf(key);
  if (text && PLAIN_KEY.test(text) && text !== "for" && !KEYWORDS.has(text)) return text;
  return grouped(key, key.kind !== "template" && key.kind !== "number");
}

export function inlineSteps({ steps }: Traversal): string {
  const texts = steps.map((step) => (typeof step === "string" ? step : `[${inline(step)}]`));
  return texts
    .map((text, index) => (texts[index - 1] === ".*" && text.startsWith("[") ? ` ${text}` : text))
    .join("");
}

/** Whether steps can't simply follow. After a splat they would apply to each element. */
export function needsParentheses(source: Expression): boolean {
  if (source.kind === "traversal") return source.steps.some((step) => step === ".*" || step === "[*]");
  return isCompound(source) || source.kind === "number" || source.kind === "template";
}

/** The first operand, then each operator with its operand. */
export function operands({ level, first, rest }: Operation): string[] {
  // `&&` within `||` keeps its parentheses for the reader's sake.
  const operand = (node: Expression): string =>
    grouped(
      node,
      node.kind === "conditional" || (node.kind === "operation" && node.level <= Math.max(level, 1)),
    );
  return [operand(first), ...rest.map((next) => `${next.operator} ${operand(next.operand)}`)];
}

export const branch = (node: Expression): string => grouped(node, node.kind === "conditional");

export const forHead = ({ variables, collection }: For): string =>
  `for ${variables.join(", ")} ${afterKeyword("in", collection)} :`;

export const forResult = ({ key, grouped }: For, value: string): string =>
  key ? `${inline(key)} => ${guardMinus(value)}${grouped ? "..." : ""}` : value;

/** `fmt` takes `if (` for a call and `if [` for an index. */
export function afterKeyword(keyword: string, node: Expression): string {
  const text = guardMinus(inline(node));
  const tight = text.startsWith("(") || (keyword === "if" && text.startsWith("["));
  return `${keyword}${tight ? "" : " "}${text}`;
}

export function inlineTag({ directive, variables, expression }: Tag, closer = "}"): string {
  let text = directive ?? "";
  if (expression && variables) text = `for ${variables.join(", ")} ${afterKeyword("in", expression)}`;
  else if (expression)
    text = directive ? afterKeyword(directive, expression) : guardMinus(inline(expression));
  return `${directive ? "%" : "$"}{${text.startsWith("{") ? " " : ""}${text}${text.endsWith("}") ? " " : ""}${closer}`;
}

/** Interpolates a `$` or `%` that would otherwise escape the tag after it. */
export function guardSigil(text: string, next: Part | undefined): string {
  if (typeof next !== "object") return text;
  const sigil = next.directive ? "%" : "$";
  let end = text.length;
  if (text.endsWith(sigil)) while (/[$%]/.test(text.charAt(end - 1))) end--;
  return end === text.length ? text : `${text.slice(0, end)}\${"${text.slice(end)}"}`;
}

function quoted(parts: Part[]): string {
  const texts = parts.map((part, index) =>
    typeof part === "string" ? guardSigil(escapeQuoted(part), parts[index + 1]) : inlineTag(part),
  );
  // Alone, the interpolation would no longer be converted to a string.
  if (parts.length === 1 && typeof parts[0] === "object") texts.push('${""}');
  return `"${texts.join("")}"`;
}

const isCompound = ({ kind }: Expression): boolean =>
  kind === "unary" || kind === "operation" || kind === "conditional";

const grouped = (node: Expression, needed: boolean): string => (needed ? `(${inline(node)})` : inline(node));

/** After a keyword, `=>` or `${`, `fmt` takes a minus sign for a subtraction and writes `- 1`. */
const guardMinus = (text: string): string => (text.startsWith("-") ? `(${text})` : text);
