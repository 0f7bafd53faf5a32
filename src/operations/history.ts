import * as inspect from "../toolkit/engine/inspect";
import type { StageOptions } from "./project";
import { withStage } from "./with-stage";

/** Lists the stage's latest runs: 20 unless `limit` says otherwise. */
export function history(options: StageOptions & { readonly limit?: number }): Promise<inspect.History> {
  return withStage(options, (target) => inspect.history(target, options));
}
