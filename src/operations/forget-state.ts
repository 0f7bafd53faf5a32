import { type Forgotten, type ForgetOptions, forgetStates } from "../toolkit/engine/states/forget";
import type { StageOptions } from "./project";
import { withStage } from "./with-stage";

/** Lets stacks go on without a state that is lost, unpushed or in an earlier backend. */
export async function forgetState(
  options: StageOptions & ForgetOptions,
): Promise<{ forgotten: Forgotten[] }> {
  return { forgotten: await withStage(options, (target) => forgetStates(target, options)) };
}
