import type { ProjectOptions } from "../project";
import type { Stage } from "../../mirror/site/model";
import { asWarnings, type Check, check, hasFailed } from "./check";
import { checkPrograms } from "./programs";
import { checkSite } from "./site";
import { checkCredentials, checkStage } from "./stage";

export interface DoctorResult {
  /** No check failed. */
  readonly ok: boolean;
  readonly checks: readonly Check[];
}

/** Checks all that a deploy needs from this machine and from AWS. It changes, fetches and installs nothing. */
export async function doctor(options: Omit<ProjectOptions, "cwd">): Promise<DoctorResult> {
  const programs = await checkPrograms();
  const { checks: site, stages } = await checkSite(options);
  const aws = await (stages.length > 0 ? checkStages(stages) : checkWithoutStage());
  const checks = [...programs, ...site, ...aws];
  return { ok: !hasFailed(checks), checks };
}

/** Checks each stage. They often lie in several accounts, so if the credentials reach one, the rest only warn. */
async function checkStages(stages: readonly Stage[]): Promise<Check[]> {
  const found = await Promise.all(stages.map(checkStage));
  const reachesOne = found.some(({ access }) => !hasFailed(access));
  return found.flatMap(({ access, contents }) => [
    ...(reachesOne ? asWarnings(access) : access),
    ...contents,
  ]);
}

/** Checks the credentials, and only warns, since no stage needs them yet. */
async function checkWithoutStage(): Promise<Check[]> {
  const region = process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || "us-east-1";
  return asWarnings(await check("credentials", () => checkCredentials(region)));
}
