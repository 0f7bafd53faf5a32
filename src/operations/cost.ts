import { readFileSync } from "node:fs";
import { join } from "node:path";
import { STACK_FILE } from "../toolkit/terraform/manifest";
import { type Estimate, estimate } from "../mirror/cost/estimate";
import { fromConfig } from "../toolkit/policy/resources";
import { selectStage } from "../mirror/site/stages";
import { openProject, type StageOptions } from "./project";
import { withTarget } from "./target";

export { renderEstimate } from "../mirror/cost/text";

/** Prices the stacks that `plan` would see, without Terraform or AWS. */
export async function cost(options: StageOptions): Promise<Estimate> {
  const project = await openProject(options);
  const name = options.stage;
  return withTarget(project, name, ({ stage, stacks }) => {
    const resources = stacks.flatMap((stack) =>
      fromConfig(stack.name, JSON.parse(readFileSync(join(stack.folder, STACK_FILE), "utf8"))),
    );
    return Promise.resolve(estimate(stage, resources, project.site && selectStage(project.site, name)));
  });
}
