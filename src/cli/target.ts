import { reportWarnings } from "../core/report";
import type { Target } from "../engine/target";
import { findProject, type Project, warningsOf } from "../project/project";
import type * as Release from "../project/release";
import { type VariableFlags, variablesIn } from "./options";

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

/** What a command that plans starts from: the operations, the project, and the flags as their options. */
export async function openRelease(
  flags: TargetFlags & VariableFlags,
): Promise<{ release: typeof Release; project: Project; options: Release.ReleaseOptions }> {
  const project = await openProject(flags);
  const options = { stage: flags.stage, apps: flags.app, ...variablesIn(flags) };
  return { release: await import("../project/release"), project, options };
}
