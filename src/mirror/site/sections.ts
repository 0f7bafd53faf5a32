// The parts of a site file's tree that several checks read.
import { entries, find, override, type Tree, without } from "./tree";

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
