import { validateStage } from "../mirror/policy";
import type { Stage } from "../mirror/site/model";
import { selectStage } from "../mirror/site/select-stage";
import { withScratch } from "../support/scratch";
import { constructWarnings } from "../toolkit/engine/stacks/annotations";
import { selectTarget } from "../toolkit/engine/target";
import { refuses } from "../toolkit/plan/model";
import { fromFolder } from "../toolkit/policy/resources";
import type { Verdict } from "../toolkit/policy/validate";
import { readManifest, type SynthesizedStack } from "../toolkit/terraform/manifest";
import { openProject, type Project, type StageOptions, synthesizeProject, warn } from "./project";

export { describeFinding } from "../toolkit/plan/findings";

/** Checks the site file and its policies, offline. */
export async function check(options: StageOptions): Promise<Verdict & { ok: boolean; stages: string[] }> {
  const project = await openProject(options);
  const { stages, findings, warnings } = await checkProject(project, options.stage);
  warn(options, warnings);
  const ok = !findings.some(refuses);
  return { ok, stages, findings, warnings: [...(project.site?.warnings ?? []), ...warnings] };
}

/**
 * What the validators find in the stacks that `plan` would see. Nothing is written. An app that
 * refuses to synthesize over a finding throws, with that finding as its message.
 */
async function checkProject(project: Project, name?: string): Promise<Verdict & { stages: string[] }> {
  const { site } = project;
  const chosen = site && (name === undefined ? site.stages : [selectStage(site, name)]);
  const stages = chosen ?? [];
  const names = stages.map((stage) => stage.name);

  if (project.kind === "site") {
    const { checkApp } = await import("../aws/base/synthesize");
    const { addStage } = await import("../../stacks/stage");
    return { stages: names, ...(await checkApp((app) => stages.forEach((stage) => addStage(app, stage)))) };
  }
  return withScratch(async (outdir) => {
    await synthesizeProject(project, outdir);
    const stacksOf = (stage?: string): readonly SynthesizedStack[] =>
      stage === undefined ? readManifest(outdir) : selectTarget(outdir, stage).stacks;
    const judge = (stage?: Stage): Promise<Verdict> =>
      validateStage(stacksOf(stage?.name ?? name).map(fromFolder), "synth", stage);
    const verdicts = await Promise.all(chosen ? chosen.map(judge) : [judge()]);
    return {
      stages: chosen ? names : [name ?? "all"],
      findings: [
        ...verdicts.flatMap(({ findings }) => findings),
        ...constructWarnings(outdir, stacksOf(name)),
      ],
      warnings: verdicts.flatMap(({ warnings }) => warnings),
    };
  });
}
