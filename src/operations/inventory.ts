// The commands that only read what a stage has stored.
import * as inspect from "../toolkit/engine/inspect";
import type { AppOptions, StageOptions } from "./project";
import { withStage } from "./with-stage";

/** Lists what the stage's states hold. */
export function resources(options: AppOptions & inspect.ResourceFilters): Promise<inspect.StageResources> {
  return withStage(options, (target) => inspect.resources(target, options, options));
}

/** Reads every stack's outputs, with sensitive ones masked. */
export function outputs(options: AppOptions): Promise<inspect.StageOutputs> {
  return withStage(options, (target) => inspect.outputs(target, options));
}

/** Lists the stage's latest runs: 20 unless `limit` says otherwise. */
export function history(options: StageOptions & { readonly limit?: number }): Promise<inspect.History> {
  return withStage(options, (target) => inspect.history(target, options));
}
