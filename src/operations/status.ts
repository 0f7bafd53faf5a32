import type { Problem } from "../support/errors";
import { type StacksStatus, stacksStatus } from "../toolkit/engine/inspect/status";
import { doubtsAbout } from "../toolkit/engine/states/doubts";
import type { Target } from "../toolkit/engine/target";
import { accessOf, stageOfSite } from "./mirror/stage";
import { mirrorsStatus, type MirrorsStatus } from "./mirror/status";
import type { Project, StageOptions } from "./project";
import { withStage } from "./with-stage";

/** A stage's stacks and, if the project has a site file, how fresh its mirrors are. */
export interface StageStatus extends StacksStatus, Partial<MirrorsStatus> {
  /** Why more may be deployed than `stacks` shows: a state is lost, unpushed or in an earlier backend. */
  readonly doubts?: readonly Problem[];
}

export function status(options: StageOptions): Promise<StageStatus> {
  return withStage(options, (target, project) => statusOf(target, project, options));
}

/** The status of a stage that is already synthesized. */
export async function statusOf(
  target: Target,
  project: Project,
  options: StageOptions,
): Promise<StageStatus> {
  const found = await stacksStatus(target, options);
  const doubts = await doubtsAbout(target, found, options);
  const stage = project.site && stageOfSite(project, options.stage);
  return {
    ...found,
    ...(doubts.length > 0 && { doubts }),
    ...(stage && (await mirrorsStatus(stage, accessOf(stage, target)))),
  };
}
