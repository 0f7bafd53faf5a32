import type { Expression, Template } from "./tree";

/** Returns what a node becomes. Its children are already rewritten, and `bound` has the loop variables around it. */
export type Rewriter = (node: Expression, bound: readonly string[]) => Expression;

/** Rewrites an expression from its leaves up. Whatever doesn't change is returned as the same object. */
export function rewrite(node: Expression, change: Rewriter, bound: readonly string[] = []): Expression {
  let changed = false;
  const child: Rewriter = (each, names) => {
    const result = rewrite(each, change, names);
    changed ||= result !== each;
    return result;
  };
  const copy = withChildren(node, child, bound);
  return change(changed ? { ...copy, origin: undefined } : node, bound);
}

function withChildren(node: Expression, child: Rewriter, bound: readonly string[]): Expression {
  const one = (each: Expression): Expression => child(each, bound);
  const unlessText = (each: Expression | string): Expression | string =>
    typeof each === "string" ? each : one(each);
  switch (node.kind) {
    case "number":
    case "name":
      return node;
    case "template":
      return withTags(node, child, bound);
    case "tuple":
    case "call":
      return { ...node, items: node.items.map(one) };
    case "object":
      return {
        ...node,
        entries: node.entries.map(({ key, value }) => ({ key: unlessText(key), value: one(value) })),
      };
    case "traversal":
      return { ...node, source: one(node.source), steps: node.steps.map(unlessText) };
    case "unary":
      return { ...node, operand: one(node.operand) };
    case "operation":
      return {
        ...node,
        first: one(node.first),
        rest: node.rest.map(({ operator, operand }) => ({ operator, operand: one(operand) })),
      };
    case "conditional":
      return { ...node, condition: one(node.condition), yes: one(node.yes), no: one(node.no) };
    case "for": {
      const inside = (each: Expression): Expression => child(each, [...bound, ...node.variables]);
      return {
        ...node,
        collection: one(node.collection),
        key: node.key && inside(node.key),
        value: inside(node.value),
        condition: node.condition && inside(node.condition),
      };
    }
  }
}

function withTags({ parts }: Template, child: Rewriter, bound: readonly string[]): Template {
  const scopes = [bound];
  return {
    kind: "template",
    parts: parts.map((part) => {
      if (typeof part === "string") return part;
      const expression = part.expression && child(part.expression, scopes.flat());
      if (part.variables) scopes.push(part.variables);
      if (part.directive === "endfor") scopes.pop();
      return { ...part, expression };
    }),
  };
}
