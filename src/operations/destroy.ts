import * as engine from "../toolkit/engine";
import type { ChangeOptions } from "./apply";
import { openProject } from "./project";
import { DESTROYING, noting, onStage } from "./release";

/** Removes a stage's stacks in reverse order, all but its state stack. */
export async function destroy(options: ChangeOptions): Promise<engine.RunResult> {
  return onStage(await openProject(options), options, DESTROYING, noting(engine.destroy, options));
}
