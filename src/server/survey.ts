import { stagesIn, type Target } from "../toolkit/engine/target";
import { findProject, type ProjectOptions, withSynthesized } from "../operations/project";
import { withTarget } from "../operations/target";
import type { Outline, StageSnapshot } from "./jobs";
import { LIMITS } from "./limits";

/** The project's stages: its site's, or else those that have a state stack. */
export async function outline(options: ProjectOptions): Promise<Outline> {
  const project = await findProject(options);
  const stages =
    project.site?.stages.map(({ name }) => name) ??
    (await withSynthesized(project, undefined, (outdir) => Promise.resolve(stagesIn(outdir))));
  const isWhole = stages.length === 0;
  return { stages: isWhole ? ["all"] : stages, isApp: project.kind === "app", isWhole };
}

/** All that can be read of a stage, for one synthesis. */
export async function survey(options: ProjectOptions): Promise<StageSnapshot> {
  return withTarget(await findProject(options), options.stage, read);
}

async function read(target: Target): Promise<StageSnapshot> {
  const inspect = await import("../toolkit/engine/inspect");
  const readAt = new Date().toISOString();
  const [status, resources, outputs, history] = await Promise.all([
    inspect.status(target),
    inspect.resources(target),
    inspect.outputs(target),
    inspect.history(target, { limit: LIMITS.historyRecords }),
  ]);
  const stacks = status.stacks.map((stack) => ({
    ...stack,
    dependencies: target.stacks.find(({ name }) => name === stack.name)?.dependencies ?? [],
  }));
  return {
    stacks: { ...status, stacks, readAt },
    resources: { ...resources, readAt },
    outputs: { ...outputs, readAt },
    history: { ...history, readAt },
  };
}
