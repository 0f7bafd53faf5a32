import { estimateStage } from "../mirror/cost/estimate";
import { selectStage } from "../mirror/site/select-stage";
import { fromFolder } from "../toolkit/policy/resources";
import type { Estimate } from "../toolkit/pricing/estimate";
import { openProject, type StageOptions } from "./project";
import { withTarget } from "./target";

export { renderEstimate } from "../toolkit/pricing/estimate-table";

/** Prices the stacks that `plan` would see, without Terraform or AWS. */
export async function cost(options: StageOptions): Promise<Estimate> {
  const project = await openProject(options);
  const stage = project.site && selectStage(project.site, options.stage);
  return withTarget(project, options.stage, (target) =>
    Promise.resolve(estimateStage(target.stage, target.stacks.flatMap(fromFolder), stage)),
  );
}
