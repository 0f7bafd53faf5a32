import { inReadingOrder, type Problem, UserError } from "../../support/errors";
import type * as blueprints from "./blueprint/inherit";
import { checkEmptyChoices } from "./choices";
import { checkCredentials } from "./credentials";
import { type Draft, readDraft } from "./layer";
import { LIMITS } from "./limits";
import type { Site } from "./model";
import { checkMirrorNames, checkStageNames } from "./names";
import { readOtherStages } from "./other-stages";
import { TunasyncPins } from "./pins";
import { noteRead } from "./reads";
import { resolveStages } from "./resolve";
import { siteFile, siteName } from "./schema/site";
import { entries, find, isMapping, type Tree, without } from "./tree";
import { checkLayer, missing } from "./validate";

const REQUIRED = {
  name: 'Add one, as in "name: example".',
  mirrors: 'Add at least one, as in "mirrors: [debian]".',
  stages: 'Add at least one, as in "stages: { dev: { account: 123456789012, region: us-east-1 } }".',
};

/** Reads a site file and resolves its stages, or throws one `UserError` with all of its mistakes. */
export function loadSite(file: string): Site {
  const draft = readDraft(file);
  noteRead(file);
  if (!find(draft.root, ["extends"])?.value) return resolveSite(draft);
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Most sites extend nothing, and import() is asynchronous.
  const { inherit } = require("./blueprint/inherit") as typeof blueprints;
  return resolveSite(inherit(draft));
}

export function resolveSite({ file, layers, root, problems, warnings }: Draft): Site {
  const written = layers.flatMap((layer) => [
    ...checkLayer(siteFile, layer),
    ...checkEmptyChoices(layer),
    ...checkCredentials(layer),
  ]);
  // Each stage would meet the same flood again, and the report is full already.
  if (written.length > LIMITS.problemsShown) throw new UserError(toShow(problems.concat(written)));

  const name = siteName.safeParse(find(root, ["name"])?.value).data ?? "";
  const stages = resolveStages(name, without(root, ["extends", "otherStages"]), new TunasyncPins(file), {
    problems,
    warnings,
  });
  const otherStages = readOtherStages(name, root, problems);
  const all = problems.concat(
    checkRequired(root),
    written,
    checkMirrorNames(entries(find(root, ["mirrors"]))),
    checkStageNames(entries(find(root, ["stages"]))),
  );
  if (all.length > 0) throw new UserError(toShow(all));
  return { name, file, stages, otherStages, warnings: toShow(warnings) };
}

function checkRequired(root: Tree): Problem[] {
  return Object.entries(REQUIRED).flatMap(([key, fix]) => {
    const tree = find(root, [key]);
    const given = isMapping(tree) ? tree.value.size > 0 : tree && tree.value !== null;
    return given ? [] : missing(siteFile, root, [key], "The site", fix);
  });
}

/** As many as a report holds. */
export function toShow(problems: readonly Problem[]): Problem[] {
  const sorted = inReadingOrder(problems);
  const hidden = sorted.splice(LIMITS.problemsShown).length;
  return hidden > 0 ? [...sorted, { message: `${hidden} more problems are not shown.` }] : sorted;
}
