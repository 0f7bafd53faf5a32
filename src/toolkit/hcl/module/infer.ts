import { type Expression, keyOf, scalarOf, type Traversal } from "../syntax/tree";
import { BOOL, common, elementOf, listOf, mapOf, NUMBER, resultOf, STRING } from "./functions";
import type { HclType } from "./model";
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
      case "number":
        return NUMBER;
      case "template":
        return STRING;
      case "unary":
        return expression.operator === "-" ? NUMBER : BOOL;
      case "operation":
        return expression.level >= 4 ? NUMBER : BOOL;
      case "name":
        return typeof scalarOf(expression) === "boolean" ? BOOL : (bound.get(expression.text) ?? ANY);
      case "tuple":
        return { kind: "tuple", elements: expression.items.map(typeOf) };
      case "object": {
        const members = expression.entries.map(({ key, value }) => [keyOf(key), typeOf(value)] as const);
        if (members.some(([key]) => key === undefined)) return mapOf(common(members.map(([, type]) => type)));
        const attributes = [...new Map(members)].map(([name = "", type]) => ({
          name,
          type,
          optional: false,
        }));
        return { kind: "object", attributes };
      }
      case "traversal":
        return this.traverse(expression, bound);
      case "call": {
        const { name, items, spread } = expression;
        const types = (name === "try" || name === "coalesce" ? items.filter(isNotNull) : items).map(typeOf);
        if (spread) types.push(elementOf(types.pop() ?? ANY));
        return resultOf(name, types);
      }
      case "conditional": {
        const types = [expression.yes, expression.no].filter(isNotNull).map(typeOf);
        // Terraform converts the branches to one type, and only a string can stand beside a string.
        return types.some(({ kind }) => kind === "string") ? STRING : common(types);
      }
      case "for": {
        const collection = typeOf(expression.collection);
        const [valueName = "", keyName] = expression.variables.toReversed();
        const inner = new Map(bound).set(valueName, elementOf(collection));
        if (keyName) inner.set(keyName, keyTypeOf(collection));
        const value = this.typeOf(expression.value, inner);
        return expression.key ? mapOf(expression.grouped ? listOf(value) : value) : listOf(value);
      }
    }
  }

  private traverse({ source, steps }: Traversal, bound: Bound): HclType {
    // The steps after `[*]` apply to each element, but an index after `.*` applies to the list.
    const splat = steps.findIndex((step) => step === "[*]" || step === ".*");
    if (splat >= 0) {
      const isIndexed = steps[splat] === ".*" && steps.slice(splat).some((step) => typeof step !== "string");
      return isIndexed ? ANY : listOf(ANY);
    }
    const keys = steps.map(keyOf);
    const isGlobal = source.kind === "name" && !bound.has(source.text);
    const start = isGlobal ? this.global(source.text, keys.shift()) : this.typeOf(source, bound);
    return keys.reduce(memberOf, start);
  }

  private global(root: string, name = ""): HclType {
    if (root === "var") return this.variables.get(name) ?? ANY;
    if (root === "local") return this.local(name);
    return root === "path" || (root === "terraform" && name === "workspace") ? STRING : ANY;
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

const isNotNull = (expression: Expression): boolean => scalarOf(expression) !== null;

/** Returns the type of an attribute or an element. `key` is undefined when it is computed. */
function memberOf(type: HclType, key: string | undefined): HclType {
  if (key === undefined) return elementOf(type);
  if (type.kind === "tuple") return type.elements[Number(key)] ?? ANY;
  if (type.kind === "object") return type.attributes.find(({ name }) => name === key)?.type ?? ANY;
  return elementOf(type);
}

function keyTypeOf(collection: HclType): HclType {
  if (collection.kind === "map" || collection.kind === "object") return STRING;
  if (collection.kind === "list" || collection.kind === "tuple") return NUMBER;
  return elementOf(collection);
}
