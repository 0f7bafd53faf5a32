// What the server reads of a project. It needs several commands' results at once, and a synthesis is slow.
import * as inspect from "../toolkit/engine/inspect";
import { stagesIn } from "../toolkit/engine/target";
import { openProject, type ProjectOptions, withSynthesized } from "./project";
import { type StageStatus, statusOf } from "./status";
import { withStage } from "./with-stage";

export interface ProjectStages {
  /** The site's, or else those that have a state stack. An app with neither has none. */
  readonly stages: readonly string[];
  readonly isApp: boolean;
}

type Dated<T> = T & { readonly readAt: string };
type LinkedStatus = inspect.StackStatus & { readonly dependencies: readonly string[] };

export interface StageSnapshot {
  readonly stacks: Dated<Omit<StageStatus, "stacks"> & { readonly stacks: readonly LinkedStatus[] }>;
  readonly resources: Dated<inspect.StageResources>;
  readonly outputs: Dated<inspect.StageOutputs>;
  readonly history: Dated<inspect.History>;
}

export async function listStages(options: ProjectOptions): Promise<ProjectStages> {
  const project = await openProject(options);
  const stages =
    project.site?.stages.map(({ name }) => name) ??
    (await withSynthesized(project, undefined, (outdir) => Promise.resolve(stagesIn(outdir))));
  return { stages, isApp: project.kind === "app" };
}

/** The results of `status`, `resources`, `outputs` and `history`, from one synthesis. */
export function snapshot(options: ProjectOptions & { readonly limit: number }): Promise<StageSnapshot> {
  return withStage(options, async (target, project) => {
    const readAt = new Date().toISOString();
    const [status, resources, outputs, history] = await Promise.all([
      statusOf(target, project, options),
      inspect.resources(target),
      inspect.outputs(target),
      inspect.history(target, options),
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
  });
}
