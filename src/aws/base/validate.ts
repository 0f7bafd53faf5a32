import { join } from "node:path";
import { type App, TerraformStack } from "cdktf";
import { validateStage } from "../../mirror/policy";
import type { Stage } from "../../mirror/site/model";
import { type Problem, UserError } from "../../support/errors";
import { groupBy } from "../../support/lists";
import type { Finding } from "../../toolkit/plan/model";
import { unknownInputs } from "../../toolkit/policy/module-inputs";
import { fromFolder } from "../../toolkit/policy/resources";
import type { Verdict } from "../../toolkit/policy/validate";
import { StageStack } from "./stack";

/** Runs each stage's validators over the JSON that a synthesized app has written. */
export async function validateApp(app: App): Promise<Verdict> {
  const all = app.node.findAll().filter((each) => TerraformStack.isStack(each));
  const byStage = groupBy(all, (stack) => (stack instanceof StageStack ? stack.stage : undefined));

  const findings: Finding[] = [];
  const warnings: Problem[] = [];
  for (const [stage, stacks] of byStage) {
    // Its stand-ins would break rules, such as one on regions, that the real stage has passed.
    if (stage?.portable) continue;
    const folders = stacks.map((stack) => {
      const { name, workingDirectory } = app.manifest.forStack(stack);
      return { name, folder: join(app.outdir, workingDirectory) };
    });
    const unknown = (
      await Promise.all(folders.map((each) => unknownInputs(each, stage?.policy.set ?? [])))
    ).flat();
    if (unknown.length > 0) throw new UserError("invalid-site", unknown);
    const resources = folders.map(fromFolder);
    const verdict = await validateStage(resources, "synth", stage);
    findings.push(...verdict.findings);
    if (!stage) continue;
    // An entry that stages share may match nothing in only one of them, so the warning names the stage.
    for (const each of [...idleSetters(stage, stacks), ...verdict.warnings])
      warnings.push({ ...each, message: `${stage.name}: ${each.message}` });
  }
  return { findings, warnings };
}

function idleSetters({ policy }: Stage, stacks: readonly TerraformStack[]): Problem[] {
  const used = stacks.flatMap((stack) => (stack instanceof StageStack ? stack.usedSetters : []));
  return policy.set
    .filter((setter) => !used.includes(setter))
    .map(({ resource, path, at }) => ({
      message: `The setter of ${path} on ${resource} matches nothing.`,
      fix: resource.startsWith("module.")
        ? "A setter reaches a module's inputs, not the resources inside it."
        : "Remove it, or correct its resource and path.",
      at,
    }));
}
