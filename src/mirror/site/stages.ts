import { UserError } from "../../support/errors";
import { suggest } from "../../support/suggest";
import type { Site, Stage } from "./model";
import { quote } from "../../support/secrets/names";

/** The stage of that name. Without a name, the only stage: among several, none is guessed. */
export function selectStage(site: Site, name: string | undefined): Stage {
  const matches = site.stages.filter((stage) => name === undefined || stage.name === name);
  if (matches[0] && matches.length === 1) return matches[0];

  const names = site.stages.map((stage) => stage.name);
  const at = { file: site.file };
  throw new UserError(
    name === undefined
      ? { message: `The site has several stages: ${names.join(", ")}.`, fix: "Choose one with --stage.", at }
      : { message: `The site has no stage ${quote(name)}.`, fix: suggest(name, names), at },
  );
}
