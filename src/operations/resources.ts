import * as inspect from "../toolkit/engine/inspect";
import type { AppOptions } from "./project";
import { withStage } from "./with-stage";

/** Lists what the stage's states hold. */
export function resources(options: AppOptions & inspect.ResourceFilters): Promise<inspect.StageResources> {
  return withStage(options, (target) => inspect.resources(target, options, options));
}
