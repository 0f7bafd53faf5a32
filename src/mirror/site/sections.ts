// The parts of a site file's tree that several checks read.
import { splitList } from "./schema/values";
import {
  entries,
  type Entries,
  find,
  isList,
  isMapping,
  keyPosition,
  override,
  type Tree,
  without,
} from "./yaml/tree";

export function stageNames(root: Tree): string[] {
  return [...entries(find(root, ["stages"])).keys()];
}

/** Returns a stage's settings, laid over the shared ones. */
export function settingsOf(root: Tree, stage: string): Tree {
  const shared = without(root, ["name", "extends", "mirrors", "stages", "otherStages", "apps"]);
  const own = find(root, ["stages", stage]);
  return own ? override(shared, without(own, ["mirrors"])) : shared;
}

/** Returns each app of a file, and each of its stages' overrides. */
export function appCalls(layer: Tree): Tree[] {
  const apps = [...entries(find(layer, ["apps"])).values()];
  return apps.flatMap((app) => [app, ...entries(find(app, ["stages"])).values()]);
}

/** Returns a list's items. It may be written as text with commas. */
export function itemsOf(list: Tree | undefined): readonly Tree[] {
  if (isList(list)) return list.value;
  return typeof list?.value === "string"
    ? splitList(list.value).map((value) => ({ value, at: list.at }))
    : [];
}

/** Returns the stages that an app names, or else `all`, each with its overrides. */
export function stagesOfApp(app: Tree, all: readonly string[]): Entries {
  const named = find(app, ["stages"]);
  if (isMapping(named)) return named.value;
  const items =
    !named || named.value === null ? all.map((value) => ({ value, at: keyPosition(app) })) : itemsOf(named);
  return new Map(
    items.flatMap(({ value, at }) =>
      typeof value === "string" ? [[value.trim(), { value: null, at }]] : [],
    ),
  );
}
