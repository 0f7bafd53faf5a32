import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type App, TerraformStack } from "cdktf";
import type { Problem } from "../../support/errors";
import { fromConfig } from "../../toolkit/policy/resources";
import { validate, type Verdict } from "../../toolkit/policy/validate";
import type { Stage } from "../../mirror/site/model";
import { StageStack } from "./stack";

/** Runs each stage's validators over the JSON that a synthesized app has written. */
export async function validateApp(app: App): Promise<Verdict> {
  const byStage = new Map<Stage | undefined, TerraformStack[]>();
  for (const stack of app.node.findAll().filter((each) => TerraformStack.isStack(each))) {
    const stage = stack instanceof StageStack ? stack.stage : undefined;
    byStage.set(stage, [...(byStage.get(stage) ?? []), stack]);
  }

  const verdicts: Verdict[] = [];
  for (const [stage, stacks] of byStage) {
    const resources = stacks.map((stack) => {
      const { name, synthesizedStackPath } = app.manifest.forStack(stack);
      return fromConfig(name, JSON.parse(readFileSync(join(app.outdir, synthesizedStackPath), "utf8")));
    });
    const { findings, warnings } = await validate(resources, "synth", stage);
    const all = stage ? [...idleSetters(stage, stacks), ...warnings] : [];
    // A shared entry may be idle in one stage alone.
    verdicts.push({
      findings,
      warnings: all.map((each) => ({ ...each, message: `${stage?.name}: ${each.message}` })),
    });
  }
  return {
    findings: verdicts.flatMap(({ findings }) => findings),
    warnings: verdicts.flatMap(({ warnings }) => warnings),
  };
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
