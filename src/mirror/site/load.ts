import { inReadingOrder, type Problem, UserError } from "../../support/errors";
import { inherit } from "./blueprint/inherit";
import { checkEmptyChoices } from "./checks/empty-lists";
import { checkCredentials } from "./checks/credentials";
import { type Draft, readDraft } from "./layer";
import { LIMITS } from "./limits";
import type { Site } from "./model";
import { checkMirrorNames, checkStageNames } from "./checks/names";
import { readOtherStages } from "./resolve/other-stages";
import { TunasyncPins } from "../tunasync/checksums";
import { noteRead } from "./loaded-files";
import { resolveStages } from "./resolve/stages";
import { siteFile, siteName } from "./schema/site";
import { entries, find, isMapping, type Tree } from "./yaml/tree";
import { checkLayer, missing } from "./schema/validate";
import { PORTABLE_STAGE, withPortableStage } from "./portable";

const REQUIRED = {
  name: 'Add one, as in "name: example".',
  mirrors: 'Add at least one, as in "mirrors: [debian]".',
  stages: 'Add at least one, as in "stages: { dev: { account: 123456789012, region: us-east-1 } }".',
};

/** Reads a site file and resolves its stages, or throws one `UserError` with all of its mistakes. */
export function loadSite(file: string): Site {
  const draft = readDraft(file);
  noteRead(file);
  return withPortableStage(resolveSite(inherit(draft)), process.env[PORTABLE_STAGE]);
}

export function resolveSite({ file, layers, root, problems, warnings }: Draft): Site {
  const written = layers.flatMap((layer) => [
    ...checkLayer(siteFile, layer),
    ...checkEmptyChoices(layer),
    ...checkCredentials(layer),
  ]);
  // The report is full already, and resolving each stage would find the same mistakes again.
  if (written.length > LIMITS.problemsShown)
    throw new UserError("invalid-site", limitProblems(problems.concat(written)));

  const name = siteName.safeParse(find(root, ["name"])?.value).data ?? "";
  const stages = resolveStages(name, root, new TunasyncPins(file), { problems, warnings });
  const otherStages = readOtherStages(name, root, problems);
  const all = problems.concat(
    checkRequired(root),
    written,
    checkMirrorNames(entries(find(root, ["mirrors"]))),
    checkStageNames(entries(find(root, ["stages"]))),
  );
  if (all.length > 0) throw new UserError("invalid-site", limitProblems(all));
  return { name, file, stages, otherStages, warnings: limitProblems(warnings) };
}

function checkRequired(root: Tree): Problem[] {
  return Object.entries(REQUIRED).flatMap(([key, fix]) => {
    const tree = find(root, [key]);
    const given = isMapping(tree) ? tree.value.size > 0 : tree && tree.value !== null;
    return given ? [] : missing(siteFile, root, [key], "The site", fix);
  });
}

/** Sorts problems, and keeps as many as a report shows. */
export function limitProblems(problems: readonly Problem[]): Problem[] {
  const sorted = inReadingOrder(problems);
  const hidden = sorted.splice(LIMITS.problemsShown).length;
  return hidden > 0 ? [...sorted, { message: `${hidden} more problems are not shown.` }] : sorted;
}
