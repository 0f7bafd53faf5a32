// The commands that mend a stage's states.
import * as inspect from "../toolkit/engine/inspect";
import { type Forgotten, type ForgetOptions, forgetStates } from "../toolkit/engine/states/forget";
import { type Move, type MoveOptions, moveStates } from "../toolkit/engine/states/move";
import { type Push, type PushOptions, pushStates } from "../toolkit/engine/states/push";
import type { StageOptions } from "./project";
import { withStage } from "./with-stage";

/** Releases the locks of a killed run, and lists what it left outside the state. */
export function unlock(options: StageOptions & inspect.UnlockOptions): Promise<inspect.UnlockResult> {
  return withStage(options, (target) => inspect.unlock(target, options));
}

/** Moves the state of each stack whose backend or name has changed. */
export async function moveState(options: StageOptions & MoveOptions): Promise<{ moved: Move[] }> {
  return { moved: await withStage(options, (target) => moveStates(target, options)) };
}

/** Stores the states that a failed run kept in files. */
export async function pushState(options: StageOptions & PushOptions): Promise<{ pushed: Push[] }> {
  return { pushed: await withStage(options, (target) => pushStates(target, options)) };
}

/** Lets stacks go on without a state that is lost, unpushed or in an earlier backend. */
export async function forgetState(
  options: StageOptions & ForgetOptions,
): Promise<{ forgotten: Forgotten[] }> {
  return { forgotten: await withStage(options, (target) => forgetStates(target, options)) };
}
