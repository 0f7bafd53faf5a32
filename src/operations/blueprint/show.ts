import type { Problem } from "../../support/errors";
import type { ChainFile } from "../../mirror/site/blueprint/chain";
import { effectiveStage, masked, type Setting } from "../../mirror/site/blueprint/effective";
import { inherit } from "../../mirror/site/blueprint/inherit";
import { readDraft } from "../../mirror/site/layer";
import { resolveSite } from "../../mirror/site/load";
import { selectStage } from "../../mirror/site/select-stage";
import { type ProjectOptions, siteFileOf } from "../project";

export type { Setting };

/** One file of a chain. Only a blueprint from git has more than a name. */
export interface BlueprintFile {
  /** As errors and origins name it. */
  readonly file: string;
  readonly source?: string;
  readonly commit?: string;
  readonly hash?: string;
}

export interface EffectiveSite {
  readonly name: string;
  /** From the nearest to the furthest. */
  readonly blueprints: readonly BlueprintFile[];
  readonly stages: readonly { readonly name: string; readonly values: readonly Setting[] }[];
  readonly warnings: readonly Problem[];
}

/** Every value of the site's stages, or of one, with where it came from. */
export function showSite(options: ProjectOptions = {}): EffectiveSite {
  const draft = inherit(readDraft(siteFileOf(options)));
  const site = resolveSite(draft);
  const stages = options.stage === undefined ? site.stages : [selectStage(site, options.stage)];
  return {
    name: site.name,
    blueprints: draft.blueprints.map(describeFile),
    stages: stages.map((stage) => ({
      name: stage.name,
      values: effectiveStage(draft.root, stage.name, stage).map(masked),
    })),
    warnings: site.warnings,
  };
}

export function describeFile({ name, repository }: ChainFile): BlueprintFile {
  return { file: name, source: repository?.source, commit: repository?.commit, hash: repository?.hash };
}
