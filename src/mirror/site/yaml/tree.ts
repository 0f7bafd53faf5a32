import { dirname } from "node:path";
import type { Position } from "../../../support/errors";

/** A YAML value that remembers where it was written. Scalars stay text, so `012345678901` keeps its zero. */
export interface Tree {
  readonly value: string | null | readonly Tree[] | Entries;
  readonly at: Position;
  /** Where its key is, when it stands in a mapping. */
  readonly keyAt?: Position;
  /** Set on text in quotes or in a block, which YAML never takes for a number or a flag. */
  readonly quoted?: boolean;
  /** Set on the missing value of a key that has no colon, as `b` in `{ key: a, b }`. */
  readonly noColon?: boolean;
}
export type Entries = ReadonlyMap<string, Tree>;
export type Path = readonly PropertyKey[];

// A symbol, so that it stays out of JSON.
const BLUEPRINT_FOLDER = Symbol("blueprint folder");
type BlueprintPosition = Position & { readonly [BLUEPRINT_FOLDER]?: string };

/** Marks a position as being in a blueprint. Its `file` is then a display name, and need not be a path. */
export function inBlueprint(at: Position, folder: string): BlueprintPosition {
  return { ...at, [BLUEPRINT_FOLDER]: folder };
}

export function isInBlueprint(at: BlueprintPosition): boolean {
  return BLUEPRINT_FOLDER in at;
}

/** Returns the folder that paths written at this position are relative to. */
export function folderOf(at: BlueprintPosition): string {
  return at[BLUEPRINT_FOLDER] ?? dirname(at.file);
}

export function isMapping(tree: Tree | undefined): tree is Tree & { value: Entries } {
  return tree?.value instanceof Map;
}

export function isList(tree: Tree | undefined): tree is Tree & { value: readonly Tree[] } {
  return Array.isArray(tree?.value);
}

export function entries(tree: Tree | undefined): Entries {
  return isMapping(tree) ? tree.value : new Map();
}

export function keyPosition(tree: Tree): Position {
  return tree.keyAt ?? tree.at;
}

/** The value at `path`, if there is one. */
export function find(tree: Tree | undefined, [step, ...rest]: Path): Tree | undefined {
  if (step === undefined) return tree;
  return find(isList(tree) ? tree.value[Number(step)] : entries(tree).get(String(step)), rest);
}

/** The value at `path`, or else the closest one that would hold it. */
export function nearest(tree: Tree, path: Path): Tree {
  return find(tree, path) ?? nearest(tree, path.slice(0, -1));
}

export function without(tree: Tree, keys: Iterable<string>): Tree {
  const dropped = new Set(keys);
  if (!isMapping(tree)) return tree;
  return { ...tree, value: new Map([...tree.value].filter(([key]) => !dropped.has(key))) };
}

export function mapValues(tree: Tree | undefined, map: (child: Tree, key: string) => Tree): Tree | undefined {
  if (!isMapping(tree)) return tree;
  return { ...tree, value: new Map([...tree.value].map(([key, child]) => [key, map(child, key)])) };
}

/** Sets the value at a path, or removes it. */
export function put(tree: Tree, [key, ...rest]: readonly string[], value: Tree | undefined): Tree {
  if (key === undefined || (!value && !find(tree, [key, ...rest]))) return tree;
  const child = rest.length > 0 ? put(find(tree, [key]) ?? { value: null, at: tree.at }, rest, value) : value;
  return child ? { ...tree, value: new Map(entries(tree)).set(key, child) } : without(tree, [key]);
}

export const OUTPUT = "$output";
export const JOIN = "$join";

/** Whether a mapping stands for one value of an app that Terraform computes. */
export function isComputed(tree: Tree): boolean {
  return entries(tree).has(OUTPUT) || entries(tree).has(JOIN);
}

/** Lays `top` over `base`. Mappings merge key by key, an empty value changes nothing, and anything else replaces. */
export function override(base: Tree | undefined, top: Tree): Tree {
  if (base && top.value === null) return { ...top, value: base.value, at: base.at, quoted: base.quoted };
  if (!isMapping(base) || !isMapping(top) || isComputed(base) || isComputed(top)) return top;
  const merged = new Map(base.value);
  for (const [key, value] of top.value) merged.set(key, override(merged.get(key), value));
  return { ...top, value: merged };
}

/** Plain data for the schema. A key with no value counts as left out. */
export function toData(tree: Tree): unknown {
  if (isList(tree)) return tree.value.map(toData);
  if (!isMapping(tree)) return tree.value;
  const given = [...tree.value].filter(([, child]) => child.value !== null);
  return Object.fromEntries(given.map(([key, child]) => [key, toData(child)]));
}

/** Built-in data, as though it had been written at `at`. */
export function fromData(data: string | object, at: Position): Tree {
  if (typeof data === "string") return { value: data, at };
  const children = Object.entries(data).map(([key, item]) => [key, fromData(item as string, at)] as const);
  return { value: Array.isArray(data) ? children.map(([, child]) => child) : new Map(children), at };
}
