import type { Target } from "../toolkit/engine/target";
import { type AppOptions, openProject, type Project } from "./project";
import { onlyApps, withTarget } from "./target";

/** Opens the project and synthesizes the stage that the options name, for as long as `work` takes. */
export async function withStage<T>(
  options: AppOptions,
  work: (target: Target, project: Project) => Promise<T>,
): Promise<T> {
  const project = await openProject(options);
  const { stage, apps, signal } = options;
  return withTarget(project, stage, (target) => work(onlyApps(target, apps), project), signal);
}
