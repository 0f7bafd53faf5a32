import * as inspect from "../toolkit/engine/inspect";
import type { VariableOptions } from "../toolkit/terraform/variables";
import { type AppOptions, openProject } from "./project";
import { onStage } from "./release";

/** Finds what was changed outside Terraform. */
export async function drift(options: AppOptions & VariableOptions): Promise<inspect.StageDrift> {
  return onStage(await openProject(options), options, {}, (target) => inspect.drift(target, options));
}
