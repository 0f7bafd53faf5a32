import { type Push, type PushOptions, pushStates } from "../toolkit/engine/states/push";
import type { StageOptions } from "./project";
import { withStage } from "./with-stage";

/** Stores the states that a failed run kept in files. */
export async function pushState(options: StageOptions & PushOptions): Promise<{ pushed: Push[] }> {
  return { pushed: await withStage(options, (target) => pushStates(target, options)) };
}
