import { reportWarnings } from "../core/report";
import type { Target } from "../engine/target";
import { findProject, type Project, warningsOf } from "../project/project";

export interface TargetFlags {
  readonly site?: string;
  readonly stage?: string;
  readonly app?: readonly string[];
}

export async function openProject({ site }: TargetFlags): Promise<Project> {
  const project = await findProject({ site });
  reportWarnings(warningsOf(project));
  return project;
}

/** The stage that the flags name, synthesized for as long as `work` takes. */
export async function openTarget<T>(
  flags: TargetFlags,
  work: (target: Target) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const project = await openProject(flags);
  const { onlyApps, withTarget } = await import("../project/target");
  return withTarget(project, flags.stage, (target) => work(onlyApps(target, flags.app)), signal);
}
