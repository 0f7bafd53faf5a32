import { type Problem, UserError } from "../../support/errors";
import { parseTree } from "./document";
import { LIMITS } from "./limits";
import { withMirrorsAsMapping } from "./mirrors";
import { readText } from "./read";
import type { Findings } from "./resolve";
import { MAX_TAGS } from "./schema/account";
import { entries, find, isMapping, keyPosition, nearest, type Tree, without } from "./tree";

/** A site as it is written, with what has been found on the way. */
export interface Draft extends Findings {
  readonly file: string;
  /** Each file alone: the blueprints from the furthest, and then the site. */
  readonly layers: readonly Tree[];
  /** All of them merged. */
  readonly root: Tree;
}

/** The site file alone. */
export function readDraft(file: string, text = readText(file)): Draft {
  const problems: Problem[] = [];
  const root = normalize(parseTree(text, file, problems), problems);
  return { file, layers: [root], root, problems, warnings: [] };
}

/** Brings the file to the one form that the schema describes, and refuses what is not worth going on with. */
export function normalize(written: Tree, problems: Problem[]): Tree {
  if (!isMapping(written)) {
    const message =
      written.value === null ? "The file is empty." : "The file is not a mapping of keys to values.";
    throw new UserError({
      message,
      fix: "A site file has the keys name, mirrors and stages.",
      at: written.at,
    });
  }
  const anchorHolders = [...entries(written).keys()].filter((key) => key.startsWith("x-"));
  const root = withMirrorsAsMapping(without(written, anchorHolders), problems);
  checkCounts(root);
  const stages = find(root, ["stages"]);
  if (!isMapping(stages)) return root;
  const value = new Map(
    [...stages.value].map(([name, stage]) => [name, withMirrorsAsMapping(stage, problems)]),
  );
  return { ...root, value: new Map(entries(root)).set("stages", { ...stages, value }) };
}

export function checkCounts(root: Tree): void {
  for (const [key, limit] of Object.entries({
    mirrors: LIMITS.mirrors,
    stages: LIMITS.stages,
    tags: MAX_TAGS,
  })) {
    const { size } = entries(find(root, [key]));
    if (size <= limit) continue;
    const message = `There are ${size} ${key}, and the limit is ${limit}.`;
    throw new UserError({ message, fix: `Keep at most ${limit}.`, at: keyPosition(nearest(root, [key])) });
  }
}
