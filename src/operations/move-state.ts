import { type Move, type MoveOptions, moveStates } from "../toolkit/engine/states/move";
import type { StageOptions } from "./project";
import { withStage } from "./with-stage";

/** Moves the state of each stack whose backend or name has changed. */
export async function moveState(options: StageOptions & MoveOptions): Promise<{ moved: Move[] }> {
  return { moved: await withStage(options, (target) => moveStates(target, options)) };
}
