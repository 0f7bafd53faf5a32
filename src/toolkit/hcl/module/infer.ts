import { BOOL, common, elementOf, listOf, mapOf, NUMBER, resultOf, STRING } from "./functions";
import type { HclType } from "./model";
import type { Expression } from "./syntax";
import { ANY } from "./types";

/** The names that enclosing for-expressions bind. */
type Bound = ReadonlyMap<string, HclType>;

// Locals can chain without end and double a type at each step. Past these bounds the type counts as not shown.
const MAX_DEPTH = 256;
const MAX_TYPE_LENGTH = 50_000;

/** Works out what expressions show of their types. It never guesses: the answer is `any` where they show nothing. */
export class Inference {
  private readonly known = new Map<string, HclType>();
  private depth = 0;

  constructor(
    private readonly variables: ReadonlyMap<string, HclType>,
    private readonly locals: ReadonlyMap<string, Expression>,
  ) {}

  typeOf(expression: Expression, bound: Bound = new Map()): HclType {
    if (this.depth >= MAX_DEPTH) return ANY;
    this.depth++;
    const type = this.infer(expression, bound);
    this.depth--;
    return JSON.stringify(type).length > MAX_TYPE_LENGTH ? ANY : type;
  }

  private infer(expression: Expression, bound: Bound): HclType {
    const typeOf = (inner: Expression): HclType => this.typeOf(inner, bound);
    switch (expression.kind) {
      case "literal":
        if (expression.value === null) return ANY;
        return typeof expression.value === "string"
          ? STRING
          : typeof expression.value === "number"
            ? NUMBER
            : BOOL;
      case "template":
        return STRING;
      case "arithmetic":
        return NUMBER;
      case "logic":
        return BOOL;
      case "splat":
        return listOf(ANY);
      case "name":
        return bound.get(expression.name) ?? ANY;
      case "tuple":
        return { kind: "tuple", elements: expression.items.map(typeOf) };
      case "object": {
        const members = expression.entries.map(({ key, value }) => [key, typeOf(value)] as const);
        if (members.some(([key]) => key === undefined)) return mapOf(common(members.map(([, type]) => type)));
        const attributes = [...new Map(members)].map(([name = "", type]) => ({
          name,
          type,
          optional: false,
        }));
        return { kind: "object", attributes };
      }
      case "access":
        return this.access(expression.target, expression.key, bound);
      case "call": {
        const { name, args, spread } = expression;
        const types = (name === "try" || name === "coalesce" ? args.filter(isNotNull) : args).map(typeOf);
        if (spread) types.push(elementOf(types.pop() ?? ANY));
        return resultOf(name, types);
      }
      case "conditional": {
        const types = expression.branches.filter(isNotNull).map(typeOf);
        // Terraform converts the branches to one type, and only a string can stand beside a string.
        return types.some(({ kind }) => kind === "string") ? STRING : common(types);
      }
      case "for": {
        const collection = typeOf(expression.collection);
        const inner = new Map(bound).set(expression.valueName, elementOf(collection));
        if (expression.keyName) inner.set(expression.keyName, keyOf(collection));
        const value = this.typeOf(expression.value, inner);
        if (expression.result === "list") return listOf(value);
        return mapOf(expression.result === "groups" ? listOf(value) : value);
      }
    }
  }

  private access(target: Expression, key: string | number | undefined, bound: Bound): HclType {
    if (target.kind === "name" && !bound.has(target.name)) {
      if (target.name === "var") return this.variables.get(String(key)) ?? ANY;
      if (target.name === "local") return this.local(String(key));
      return target.name === "path" || (target.name === "terraform" && key === "workspace") ? STRING : ANY;
    }
    const type = this.typeOf(target, bound);
    if (key === undefined) return elementOf(type);
    if (type.kind === "tuple") return type.elements[Number(key)] ?? ANY;
    if (type.kind === "object") return type.attributes.find(({ name }) => name === String(key))?.type ?? ANY;
    return elementOf(type);
  }

  private local(name: string): HclType {
    const expression = this.locals.get(name);
    if (expression && !this.known.has(name)) {
      this.known.set(name, ANY); // Ends a cycle.
      this.known.set(name, this.typeOf(expression));
    }
    return this.known.get(name) ?? ANY;
  }
}

function isNotNull(expression: Expression): boolean {
  return expression.kind !== "literal" || expression.value !== null;
}

function keyOf(collection: HclType): HclType {
  if (collection.kind === "map" || collection.kind === "object") return STRING;
  if (collection.kind === "list" || collection.kind === "tuple") return NUMBER;
  return elementOf(collection);
}
