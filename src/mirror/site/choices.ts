import type { Problem } from "../../support/errors";
import { entries, find, keyPosition, type Tree } from "./tree";

// These lists mean "all" when they are left out. One whose last item is commented out must not.

/** The lists of mirrors and of stages that have no value, in one file. */
export function checkEmptyChoices(layer: Tree): Problem[] {
  const each = (key: string): Tree[] => [...entries(find(layer, [key])).values()];
  return [
    ...each("stages").flatMap((stage) =>
      empty(stage, "mirrors", "List at least one, or remove the key to get them all."),
    ),
    ...each("apps").flatMap((app) =>
      empty(app, "stages", "List at least one, write [] for none, or remove the key to run in all."),
    ),
  ];
}

/** The lists of what a stage's policy allows that have no value, and inherit none. */
export function checkEmptyAllowances(stage: Tree): Problem[] {
  const fix = "List at least one, or remove the key to allow any.";
  return ["regions", "instanceTypes"].flatMap((key) => empty(find(stage, ["policy"]), key, fix));
}

function empty(owner: Tree | undefined, key: string, fix: string): Problem[] {
  const list = find(owner, [key]);
  return list?.value === null ? [{ message: `${key}: The list is empty.`, fix, at: keyPosition(list) }] : [];
}
