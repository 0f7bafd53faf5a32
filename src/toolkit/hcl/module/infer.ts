import { type Call, type Expression, type For, keyOf, scalarOf, type Traversal } from "../syntax/tree";
import {
  BOOL,
  common,
  elementOf,
  isSequence,
  listOf,
  mapOf,
  memberOf,
  membersOf,
  NOTHING,
  NUMBER,
  objectOf,
  STRING,
} from "./common";
import { resultOf } from "./functions";
import type { HclType } from "./model";
import { ANY } from "./types";

/** The names that enclosing for-expressions and blocks bind. */
export type Bound = ReadonlyMap<string, HclType>;

/** What the references in one module stand for. */
export interface Names {
  /** Returns the type of what a reference starts with, and how many of its names that takes. */
  resolve(path: readonly (string | undefined)[]): [type: HclType, length: number];
  /** Whether Terraform knows the expression for a string even where it is null or can't be evaluated. */
  isAlwaysString(expression: Expression): boolean;
}

// Locals can chain without end and double a type at each step. Past these bounds the type counts as not shown.
const MAX_DEPTH = 256;
const MAX_TYPE_SIZE = 5000;

/** Works out what expressions show of their types. It never guesses: the answer is `any` where they show nothing. */
export class Inference {
  private readonly sizes = new WeakMap<HclType, number>();
  private depth = 0;

  typeOf(expression: Expression, names: Names, bound: Bound = new Map()): HclType {
    if (this.depth >= MAX_DEPTH) return ANY;
    this.depth++;
    const type = this.infer(expression, names, bound);
    const size = this.sizeOf(type);
    this.depth--;
    return size > MAX_TYPE_SIZE ? ANY : type;
  }

  private sizeOf(type: HclType): number {
    if (!isSequence(type) && type.kind !== "map" && type.kind !== "object") return 1;
    const size = this.sizes.get(type) ?? membersOf(type).reduce((sum, each) => sum + this.sizeOf(each), 1);
    this.sizes.set(type, size);
    return size;
  }

  private infer(expression: Expression, names: Names, bound: Bound): HclType {
    const typeOf = (inner: Expression): HclType => this.typeOf(inner, names, bound);
    switch (expression.kind) {
      case "number":
        return NUMBER;
      case "template":
        return STRING;
      case "unary":
        return expression.operator === "-" ? NUMBER : BOOL;
      case "operation":
        return expression.level >= 4 ? NUMBER : BOOL;
      case "name": {
        const value = scalarOf(expression);
        if (value === undefined) return bound.get(expression.text) ?? ANY;
        return value === null ? NOTHING : BOOL;
      }
      case "tuple":
        return { kind: "tuple", elements: expression.items.map(typeOf) };
      case "object": {
        const members = expression.entries.map(({ key, value }) => [keyOf(key), typeOf(value)] as const);
        if (members.some(([key]) => key === undefined)) return mapOf(common(members.map(([, type]) => type)));
        return objectOf(new Map(members.map(([key = "", type]) => [key, type])));
      }
      case "traversal":
        return this.traverse(expression, names, bound);
      case "call":
        return callResult(expression, names, typeOf);
      case "conditional":
        return converted([expression.yes, expression.no], names, typeOf);
      case "for":
        return this.loop(expression, names, bound);
    }
  }

  private loop(expression: For, names: Names, bound: Bound): HclType {
    const collection = this.typeOf(expression.collection, names, bound);
    const [valueName = "", keyName] = expression.variables.toReversed();
    const inner = new Map(bound).set(valueName, elementOf(collection));
    if (keyName) inner.set(keyName, keyTypeOf(collection));
    const value = this.typeOf(expression.value, names, inner);
    return expression.key ? mapOf(expression.grouped ? listOf(value) : value) : listOf(value);
  }

  private traverse({ source, steps }: Traversal, names: Names, bound: Bound): HclType {
    if (source.kind !== "name" || bound.has(source.text))
      return follow(this.typeOf(source, names, bound), steps);
    const [start, length] = names.resolve([source.text, ...steps.map(keyOf)]);
    return follow(start, steps.slice(length - 1));
  }
}

type TypeOf = (expression: Expression) => HclType;

/** The type of one of several values that Terraform converts to one type. Only a string can stand beside a string. */
function converted(values: readonly Expression[], names: Names, typeOf: TypeOf): HclType {
  return values.some((value) => names.isAlwaysString(value)) ? STRING : common(values.map(typeOf));
}

function callResult({ name, items, spread }: Call, names: Names, typeOf: TypeOf): HclType {
  if (name === "coalesce" && !spread) return converted(items, names, typeOf);
  const [map, key, fallback] = items;
  if (name === "lookup" && !spread && map && key)
    return common([memberOf(typeOf(map), keyOf(key)), fallback ? typeOf(fallback) : NOTHING]);
  return resultOf(name, () => {
    const types = items.map(typeOf);
    // No rule tells apart the arguments after the third.
    return spread
      ? [...types.slice(0, -1), ...Array<HclType>(3).fill(elementOf(types.at(-1) ?? ANY))]
      : types;
  });
}

function follow(start: HclType, steps: Traversal["steps"]): HclType {
  const splat = steps.findIndex((step) => step === "[*]" || step === ".*");
  const type = (splat < 0 ? steps : steps.slice(0, splat)).map(keyOf).reduce(memberOf, start);
  if (splat < 0) return type;
  // All steps after `[*]` apply to each element, but after `.*` only those up to the first bracket.
  const rest = steps.slice(splat + 1);
  const bracket =
    steps[splat] === ".*" ? rest.findIndex((step) => typeof step !== "string" || step === "[*]") : -1;
  const end = bracket < 0 ? rest.length : bracket;
  // A splat makes a list of one out of anything else, a map too.
  const element = isSequence(type) ? elementOf(type) : type;
  return follow(listOf(follow(element, rest.slice(0, end))), rest.slice(end));
}

function keyTypeOf(collection: HclType): HclType {
  if (collection.kind === "map" || collection.kind === "object") return STRING;
  if (collection.kind === "list" || collection.kind === "tuple") return NUMBER;
  return collection.kind === "set" && collection.orList ? ANY : elementOf(collection);
}
