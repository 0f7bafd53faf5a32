import { type Problem, UserError } from "../../support/errors";
import { parseTree } from "./yaml/document";
import { LIMITS } from "./limits";
import { withMirrorsAsMapping } from "./resolve/mirrors";
import { readText } from "./read";
import type { Findings } from "./resolve/stages";
import { MAX_TAGS } from "./schema/account";
import {
  entries,
  find,
  isMapping,
  keyPosition,
  mapValues,
  nearest,
  put,
  type Tree,
  without,
} from "./yaml/tree";

/** A site that is parsed but not yet checked, with the problems found so far. */
export interface Draft extends Findings {
  readonly file: string;
  /** Each file alone: the blueprints from the furthest, and then the site. */
  readonly layers: readonly Tree[];
  /** All of them merged. */
  readonly root: Tree;
}

/** Parses the site file, without its blueprints. */
export function readDraft(file: string, text = readText(file)): Draft {
  const problems: Problem[] = [];
  const root = normalize(parseTree(text, file, problems), problems);
  return { file, layers: [root], root, problems, warnings: [] };
}

/** Rewrites a file's shorthands into the form that the schema describes. It throws past a limit. */
export function normalize(written: Tree, problems: Problem[]): Tree {
  if (!isMapping(written)) {
    const message =
      written.value === null ? "The file is empty." : "The file is not a mapping of keys to values.";
    throw new UserError("invalid-site", {
      message,
      fix: "A site file has the keys name, mirrors and stages.",
      at: written.at,
    });
  }
  const anchorHolders = [...entries(written).keys()].filter((key) => key.startsWith("x-"));
  const root = withMirrorsAsMapping(without(written, anchorHolders), problems);
  checkCounts(root);
  const stages = mapValues(find(root, ["stages"]), (stage) => withMirrorsAsMapping(stage, problems));
  return put(root, ["stages"], stages);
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
    throw new UserError("too-large", {
      message,
      fix: `Keep at most ${limit}.`,
      at: keyPosition(nearest(root, [key])),
    });
  }
}
