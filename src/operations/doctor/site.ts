import { existsSync } from "node:fs";
import { defaultSiteFile, type ProjectOptions } from "../project";
import { readDraft } from "../../mirror/site/layer";
import { resolveSite } from "../../mirror/site/load";
import type { Stage } from "../../mirror/site/model";
import { inheritOffline } from "../../mirror/site/blueprint/offline";
import { selectStage } from "../../mirror/site/select-stage";
import { type Check, check, ok, skipped, verdictOf } from "./check";

/** Checks the site file, and returns the stages to check next: none unless it loads. */
export async function checkSite({
  site: named,
  stage,
}: Omit<ProjectOptions, "cwd">): Promise<{ checks: Check[]; stages: readonly Stage[] }> {
  const file = named ?? defaultSiteFile();
  let stages: readonly Stage[] = [];
  const checks = await check("site", () => {
    if (file === "site.yaml" && (named ?? stage) === undefined && !existsSync(file))
      return skipped("There is no site.yaml here.", "Start a project with mirrorform init, or give --site.");
    const draft = inheritOffline(readDraft(file));
    if (!draft)
      return skipped(
        `A blueprint of ${file} has yet to be fetched.`,
        "Run mirrorform check, and then this again.",
      );
    const site = resolveSite(draft);
    stages = stage === undefined ? site.stages : [selectStage(site, stage)];
    return [
      ok(`${file} is valid. Stages: ${site.stages.map(({ name }) => name).join(", ")}.`),
      ...site.warnings.map((problem) => verdictOf(problem, "warning")),
    ];
  });
  return { checks, stages };
}
