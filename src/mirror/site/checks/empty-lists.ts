import type { Problem } from "../../../support/errors";
import { entries, find, keyPosition, type Tree } from "../yaml/tree";

// These lists mean "all" when they are left out. An empty one is refused, so that commenting out its last item
// doesn't select everything.

/** Reports each empty list of mirrors or of stages in one file. */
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

/** Reports each allow-list of a stage's policy that is empty and inherits nothing. */
export function checkEmptyAllowances(stage: Tree): Problem[] {
  const fix = "List at least one, or remove the key to allow any.";
  return ["regions", "instanceTypes"].flatMap((key) => empty(find(stage, ["policy"]), key, fix));
}

function empty(owner: Tree | undefined, key: string, fix: string): Problem[] {
  const list = find(owner, [key]);
  return list?.value === null ? [{ message: `${key}: The list is empty.`, fix, at: keyPosition(list) }] : [];
}
