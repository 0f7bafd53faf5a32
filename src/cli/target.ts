import { reportWarnings } from "../support/report";
import type { Target } from "../toolkit/engine/target";
import { findProject, type Project, warningsOf } from "../operations/project";
import type * as Release from "../operations/release";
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
  const { onlyApps, withTarget } = await import("../operations/target");
  return withTarget(project, flags.stage, (target) => work(onlyApps(target, flags.app)), signal);
}

/** What a command that plans starts from: the operations, the project, and the flags as their options. */
export async function openRelease(
  flags: TargetFlags & VariableFlags,
): Promise<{ release: typeof Release; project: Project; options: Release.ReleaseOptions }> {
  const project = await openProject(flags);
  const options = { stage: flags.stage, apps: flags.app, ...variablesIn(flags) };
  return { release: await import("../operations/release"), project, options };
}
