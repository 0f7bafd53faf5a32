import * as inspect from "../toolkit/engine/inspect";
import type { StageOptions } from "./project";
import { withStage } from "./with-stage";

/** Releases the locks of a killed run, and lists what it left outside the state. */
export function unlock(options: StageOptions & inspect.UnlockOptions): Promise<inspect.UnlockResult> {
  return withStage(options, (target) => inspect.unlock(target, options));
}
