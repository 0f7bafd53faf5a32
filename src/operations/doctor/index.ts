import type { ProjectOptions } from "../project";
import type { Stage } from "../../mirror/site/model";
import { asWarnings, type Check, check, hasFailed } from "./check";
import { checkPrograms } from "./programs";
import { checkSite } from "./site";
import { checkCredentials, checkStage } from "./stage";

/** All that a deploy needs from this machine and from AWS. It changes, fetches and installs nothing. */
export async function examine(options: Omit<ProjectOptions, "cwd">): Promise<Check[]> {
  const programs = await checkPrograms();
  const { checks: site, stages } = await checkSite(options);
  return [...programs, ...site, ...(await (stages.length > 0 ? checkStages(stages) : checkWithoutStage()))];
}

/** Stages often lie in several accounts. While the credentials reach one, the others are merely out of reach. */
async function checkStages(stages: readonly Stage[]): Promise<Check[]> {
  const found = await Promise.all(stages.map(checkStage));
  const reachesOne = found.some(({ access }) => !hasFailed(access));
  return found.flatMap(({ access, contents }) => [
    ...(reachesOne ? asWarnings(access) : access),
    ...contents,
  ]);
}

/** No stage needs the credentials yet. */
async function checkWithoutStage(): Promise<Check[]> {
  const region = process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || "us-east-1";
  return asWarnings(await check("credentials", () => checkCredentials(region)));
}
