import { type Json, MAX_DEPTH, PrintError, RawNumber } from "./model";
import { readString } from "./read-value";
import { childrenOf, type Expression, KEYWORDS, type Template, type Traversal } from "./syntax";

/** What the expressions in a value refer to, each up to its first index: "local.x", "module.vpc.id". */
export function references(json: Json): string[] {
  return [...new Set(expressionsIn(json).flatMap((node) => freeNames(node, [])))];
}

/** Passes over what can't be read: printing reports that, with its place. */
function expressionsIn(json: Json, depth = 0): Expression[] {
  if (typeof json === "string") {
    try {
      return [readString("expression", json)];
    } catch (error) {
      if (error instanceof PrintError) return [];
      throw error;
    }
  }
  if (typeof json !== "object" || json === null || json instanceof RawNumber || depth > MAX_DEPTH) return [];
  const children = Array.isArray(json) ? json : Object.entries(json).flat();
  return children.flatMap((child) => expressionsIn(child, depth + 1));
}

function freeNames(node: Expression, bound: string[]): string[] {
  if (node.kind === "name") return KEYWORDS.has(node.text) || bound.includes(node.text) ? [] : [node.text];
  if (node.kind === "template") return freeInTemplate(node, bound);
  return childrenOf(node).flatMap((child, index) => {
    // The first child of a loop is its collection, which the loop's variables don't reach.
    const names = freeNames(child, node.kind === "for" && index > 0 ? [...bound, ...node.variables] : bound);
    const isRoot = node.kind === "traversal" && index === 0 && child.kind === "name";
    return isRoot ? names.map((name) => name + attributePath(node)) : names;
  });
}

function freeInTemplate({ parts }: Template, bound: string[]): string[] {
  const scopes = [bound];
  return parts.flatMap((part) => {
    if (typeof part === "string") return [];
    const names = part.expression ? freeNames(part.expression, scopes.flat()) : [];
    if (part.variables) scopes.push(part.variables);
    if (part.directive === "endfor") scopes.pop();
    return names;
  });
}

function attributePath({ steps }: Traversal): string {
  const end = steps.findIndex((step) => typeof step !== "string" || step.includes("*"));
  return steps
    .slice(0, end < 0 ? undefined : end)
    .filter((step) => typeof step === "string")
    .join("");
}
