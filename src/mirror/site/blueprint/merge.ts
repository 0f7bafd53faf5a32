import type { Problem } from "../../../support/errors";
import { didYouMean } from "../../../support/suggest";
import { itemsOf } from "../sections";
import { quote } from "../../../support/secrets/names";
import { entries, find, isMapping, mapValues, override, put, type Tree, without } from "../yaml/tree";
import type { Extension } from "./chain";

/** The lists of `policy` to which each file adds. Any other list is replaced. */
export const ADDITIVE = ["requiredTags", "set", "waivers", "plugins", "locked"];

/** Lays a file over what it inherits. The nearer file wins, even with a top-level value against a stage's own. */
export function layOver(base: Tree, layer: Tree): Tree {
  // The name is in every resource and state key, so two sites must not share it by accident.
  let root = override(
    without(base, ["name", "extends", "stages", "otherStages"]),
    without(layer, ["stages"]),
  );
  for (const key of ADDITIVE)
    root = put(root, ["policy", key], joined([base, layer].map((each) => listIn(each, key))));

  const [inherited, own] = [find(base, ["stages"]), find(layer, ["stages"])];
  const stages = own && inherited ? override(inherited, own) : (own ?? inherited);
  return put(
    root,
    ["stages"],
    mapValues(stages, (stage, name) => stageOver(name, stage, base, layer)),
  );
}

function stageOver(name: string, overridden: Tree, base: Tree, layer: Tree): Tree {
  const [inherited, own] = [find(base, ["stages", name]), find(layer, ["stages", name])];
  let stage = overridden;
  if (inherited) {
    const kept = withoutOverridden(without(inherited, ["mirrors"]), layer);
    const mirrors = mapValues(find(inherited, ["mirrors"]), (mirror, key) =>
      withoutOverridden(mirror, find(layer, ["mirrors", key])),
    );
    stage = put(kept, ["mirrors"], mirrors);
    if (own) stage = override(stage, own);
  }
  // The nearer list of a stage's mirrors replaces the inherited one. The mirrors' inherited overrides stay.
  const chosen = find(own, ["mirrors"]);
  const merged = stage;
  if (isMapping(chosen))
    stage = put(
      stage,
      ["mirrors"],
      mapValues(chosen, (mirror, key) => find(merged, ["mirrors", key]) ?? mirror),
    );

  for (const key of ADDITIVE) {
    const [below, above] = [listIn(inherited, key), listIn(own, key)];
    if (below ?? above)
      stage = put(stage, ["policy", key], joined([below ?? listIn(base, key), above ?? listIn(layer, key)]));
  }
  return stage;
}

/** Returns `tree` without the values that `nearer` sets. */
function withoutOverridden(tree: Tree, nearer: Tree | undefined): Tree {
  if (!isMapping(tree)) return tree;
  const kept = [...tree.value].flatMap(([key, child]) => {
    const rival = find(nearer, [key]);
    if (!rival || rival.value === null) return [[key, child] as const];
    return isMapping(rival) && isMapping(child) ? [[key, withoutOverridden(child, rival)] as const] : [];
  });
  return { ...tree, value: new Map(kept) };
}

/** Removes what a file does not want to inherit. A blueprint may have dropped it since, so a miss only warns. */
export function dropFrom(base: Tree, drops: Extension["drop"], warnings: Problem[]): Tree {
  return drops.reduce((tree, { path, at }) => {
    const keys = keysOf(tree, path);
    if (!find(tree, keys)) {
      const [last = "", parent] = [keys.at(-1), keys.slice(0, -1)];
      const fix = didYouMean(last, entries(find(tree, parent)).keys()) ?? "Remove it from the list.";
      warnings.push({ message: `The blueprint has no ${quote(path)} to drop.`, fix, at });
      return tree;
    }
    const [section = "", name = ""] = keys;
    const lists = keys.length === 2 ? listsThatName(tree, section) : [];
    return lists.reduce(
      (rest, list) => put(rest, list, withoutItem(find(rest, list), name)),
      put(tree, keys, undefined),
    );
  }, base);
}

/** Splits at dots, except in a key that holds some, as a mirror's name or a tag may. */
function keysOf(tree: Tree | undefined, path: string): string[] {
  const fitting = [...entries(tree).keys()].filter((key) => `${path}.`.startsWith(`${key}.`));
  const [key = path] = fitting.sort((a, b) => b.length - a.length);
  return key === path ? [key] : [key, ...keysOf(find(tree, [key]), path.slice(key.length + 1))];
}

/** Stages choose among mirrors, and apps among stages. */
function listsThatName(root: Tree, section: string): string[][] {
  const owners = section === "mirrors" ? "stages" : section === "stages" ? "apps" : undefined;
  return owners ? [...entries(find(root, [owners])).keys()].map((name) => [owners, name, section]) : [];
}

function withoutItem(list: Tree | undefined, name: string): Tree | undefined {
  if (!list?.value) return list;
  if (isMapping(list)) return without(list, [name]);
  return { ...list, value: itemsOf(list).filter(({ value }) => value !== name) };
}

function listIn(owner: Tree | undefined, key: string): Tree | undefined {
  const list = find(owner, ["policy", key]);
  return list?.value === null ? undefined : list;
}

function joined(lists: readonly (Tree | undefined)[]): Tree | undefined {
  const nearest = lists.findLast(Boolean);
  const seen = new Set<unknown>();
  // Without repeats, so that an item's index is that of its parsed value.
  const value = lists.flatMap(itemsOf).filter(({ value }) => !seen.has(value) && seen.add(value));
  return nearest && { ...nearest, value };
}
