// Finds the values to which validations confine a variable. A condition that is not understood confines nothing.
import { type Expression, keyOf, type Operation, type ParsedBlock, scalarOf } from "../syntax/tree";
import type { Choices, HclType } from "./model";

type Scalar = string | number | boolean | null;
/** All the values for which a condition can hold. Undefined when that is not known. */
type Allowed = readonly Scalar[] | undefined;
type IsSubject = (node: Expression | undefined) => boolean;

/** Returns the strings or numbers that the variable can be. For a list or a set, those that its elements can be. */
export function choicesOf(name: string, type: HclType, blocks: readonly ParsedBlock[]): Choices | undefined {
  const isVariable: IsSubject = (node) =>
    node?.kind === "traversal" && isName(node.source, "var") && node.steps.map(keyOf).join(".") === name;
  const element = type.kind === "list" || type.kind === "set" ? type.element : undefined;
  const allowed = allOf(
    blocks.flatMap(({ type: kind, attributes }) => {
      const condition = kind === "validation" && attributes.get("condition");
      return condition ? [(element ? allowedElements : allowedBy)(condition, isVariable)] : [];
    }),
  );
  const values = [...new Set(allowed)].filter((value) => value !== null);
  const { kind } = element ?? type;
  if (values.length === 0) return undefined;
  if ((kind === "string" || type.kind === "any") && values.every((value) => typeof value === "string"))
    return values;
  const areNumbers = values.every((value): value is number => Number.isFinite(value));
  return (kind === "number" || type.kind === "any") && areNumbers ? values : undefined;
}

function allowedBy(node: Expression, isSubject: IsSubject): Allowed {
  const inner = (part: Expression): Allowed => allowedBy(part, isSubject);
  switch (node.kind) {
    case "call":
      return node.name === "contains" && isSubject(node.items[1]) ? listed(node.items[0]) : undefined;
    case "operation": {
      const operands = [node.first, ...node.rest.map(({ operand }) => operand)];
      if (node.level === 0) return anyOf(operands.map(inner));
      return node.level === 1 ? allOf(operands.map(inner)) : compared(node, "==", isSubject);
    }
    case "conditional": {
      const { condition, yes, no } = node;
      const otherwise = condition.kind === "operation" ? compared(condition, "!=", isSubject) : undefined;
      return anyOf([allOf([inner(condition), inner(yes)]), allOf([otherwise, inner(no)])]);
    }
    default:
      return scalarOf(node) === false ? [] : undefined;
  }
}

/** Reads `alltrue([for item in var.list : CONDITION])`. */
function allowedElements(node: Expression, isVariable: IsSubject): Allowed {
  const [loop] = node.kind === "call" && node.name === "alltrue" ? node.items : [];
  if (loop?.kind !== "for" || loop.condition || !isVariable(loop.collection)) return undefined;
  return allowedBy(loop.value, (part) => isName(part, loop.variables.at(-1)));
}

function listed(node: Expression | undefined): Allowed {
  if (node?.kind === "call" && /^to(set|list)$/.test(node.name)) {
    // These would turn numbers beside strings into strings.
    const values = listed(node.items[0]);
    return new Set(values?.map((value) => typeof value)).size === 1 ? values : undefined;
  }
  const values = node?.kind === "tuple" ? node.items.map(scalarOf) : undefined;
  return values?.every((value) => value !== undefined) ? values : undefined;
}

/** Returns the constant with which this operator compares the subject. */
function compared({ first, rest }: Operation, operator: string, isSubject: IsSubject): Allowed {
  const [second, ...more] = rest;
  if (second?.operator !== operator || more.length > 0) return undefined;
  const other = isSubject(first) ? second.operand : isSubject(second.operand) ? first : undefined;
  const value = other && scalarOf(other);
  return value === undefined ? undefined : [value];
}

const isName = (node: Expression | undefined, name: string | undefined): boolean =>
  node?.kind === "name" && node.text === name;

const anyOf = (parts: readonly Allowed[]): Allowed =>
  parts.every((part) => part !== undefined) ? parts.flat() : undefined;

function allOf(parts: readonly Allowed[]): Allowed {
  const [first, ...others] = parts.filter((part) => part !== undefined);
  return first?.filter((value) => others.every((other) => other.includes(value)));
}
