import * as inspect from "../toolkit/engine/inspect";
import type { AppOptions } from "./project";
import { withStage } from "./with-stage";

/** Reads every stack's outputs, with sensitive ones masked. */
export function outputs(options: AppOptions): Promise<inspect.StageOutputs> {
  return withStage(options, (target) => inspect.outputs(target, options));
}
