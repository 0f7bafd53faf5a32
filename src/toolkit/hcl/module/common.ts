// What can be said of a value that has one of several types.
import type { HclAttribute, HclType } from "./model";
import { ANY } from "./types";

export const STRING: HclType = { kind: "string" };
export const NUMBER: HclType = { kind: "number" };
export const BOOL: HclType = { kind: "bool" };
/** The type of `null`, and of the elements of `[]`. It gives way to every other type, and alone it is `any`. */
export const NOTHING: HclType = { kind: "any" };

export const listOf = (element: HclType): HclType => ({ kind: "list", element });
export const mapOf = (element: HclType): HclType => ({ kind: "map", element });

export function objectOf(members: Iterable<readonly [name: string, type: HclType]>): HclType {
  const attributes = [...members].map(([name, type]) => ({ name, type, optional: false }));
  return { kind: "object", attributes };
}

export const isSequence = ({ kind }: HclType): boolean =>
  kind === "list" || kind === "set" || kind === "tuple";

/** Returns the types of the elements or attributes. */
export function membersOf(type: HclType): readonly HclType[] {
  if ("element" in type) return [type.element];
  if (type.kind === "tuple") return type.elements;
  if (type.kind === "object") return type.attributes.map((attribute) => attribute.type);
  return type === NOTHING ? [] : [ANY];
}

export const elementOf = (type: HclType): HclType => common(membersOf(type));

export const commonElement = (types: readonly HclType[]): HclType => common(types.flatMap(membersOf));

/** Returns the type of an attribute or an element. `key` is undefined when it is computed. */
export function memberOf(type: HclType, key: string | undefined): HclType {
  if (key === undefined) return elementOf(type);
  if (type.kind === "tuple") return type.elements[Number(key)] ?? ANY;
  if (type.kind === "object") return type.attributes.find(({ name }) => name === key)?.type ?? ANY;
  return elementOf(type);
}

/**
 * The most that can be said of a value which has one of these types. It holds whether Terraform converts the
 * value, as a conditional does, or leaves it as it is, as `try` does.
 */
export function common(given: readonly HclType[]): HclType {
  const types = [...new Set(given)].filter((type) => type !== NOTHING);
  const [first = NOTHING] = types;
  if (types.length <= 1) return first;
  if (types.every(isSequence)) return commonSequence(types);
  if (types.every(({ kind }) => kind === "map" || kind === "object")) return commonMapping(types);
  return types.every(({ kind }) => kind === first.kind) ? first : ANY;
}

function commonSequence(types: readonly HclType[]): HclType {
  const [first] = types;
  if (first?.kind === "tuple") {
    const { length } = first.elements;
    if (types.every((type) => type.kind === "tuple" && type.elements.length === length))
      return { kind: "tuple", elements: first.elements.map((_, index) => commonMember(types, `${index}`)) };
  }
  const element = commonElement(types);
  if (types.every(({ kind }) => kind !== "set")) return listOf(element);
  const areSets = types.every((type) => type.kind === "set" && !type.orList);
  return areSets ? { kind: "set", element } : { kind: "set", element, orList: true };
}

function commonMapping(types: readonly HclType[]): HclType {
  const [first] = types;
  const names = (attributes: readonly HclAttribute[]): string =>
    JSON.stringify(attributes.map(({ name }) => name).sort());
  if (first?.kind === "object") {
    const wanted = names(first.attributes);
    if (types.every((type) => type.kind === "object" && names(type.attributes) === wanted))
      return objectOf(first.attributes.map(({ name }) => [name, commonMember(types, name)]));
  }
  return mapOf(commonElement(types));
}

const commonMember = (types: readonly HclType[], key: string): HclType =>
  common(types.map((type) => memberOf(type, key)));
