import { UserError } from "../../support/errors";
import { hints } from "../../support/hints";
import { suggest } from "../../support/suggest";
import type { Site, Stage } from "./model";
import { quote } from "../../support/secrets/names";

/** Returns the stage of that name. The name may be left out only if the site has one stage. */
export function selectStage(site: Site, name: string | undefined): Stage {
  const matches = site.stages.filter((stage) => name === undefined || stage.name === name);
  if (matches[0] && matches.length === 1) return matches[0];

  const names = site.stages.map((stage) => stage.name);
  const at = { file: site.file };
  if (name !== undefined)
    throw new UserError("not-found", {
      message: `The site has no stage ${quote(name)}.`,
      fix: suggest(name, names),
      at,
    });
  const message = `The site has several stages: ${names.join(", ")}.`;
  throw new UserError("invalid-argument", {
    message,
    fix: `Choose one with ${hints().option("stage")}.`,
    at,
  });
}
