import { UserError } from "../support/errors";
import type { Io } from "../toolkit/plan/events";
import { stageOfSite } from "./mirror/stage";
import { siteUrl, type Verification, verifySite } from "./mirror/verify";
import { openProject, type Project, type StageOptions } from "./project";

export type { Verification };

export interface VerifyOptions extends StageOptions {
  /** The site's address. Without it, the stage's output `url`, which takes credentials to read. */
  readonly url?: string;
  /** The time for all the checks. Without it, ten minutes. */
  readonly seconds?: number;
}

/** Checks the deployed portal, status and mirrors as their users meet them. */
export async function verify(options: VerifyOptions): Promise<Verification> {
  const project = await openProject(options);
  const stage = stageOfSite(project, options.stage);
  // A pipeline's variable that was never set arrives empty.
  const url = options.url?.trim() ? options.url : await deployedUrl(project, stage.name, options);
  return verifySite(stage, siteUrl(url), options);
}

async function deployedUrl(project: Project, stage: string, io: Io): Promise<string> {
  const { outputs } = await import("../toolkit/engine/inspect");
  const { withTarget } = await import("./target");
  const deployed = await withTarget(project, stage, (target) => outputs(target, io), io.signal);
  const url = deployed.outputs[`${stage}-delivery`]?.url;
  if (typeof url === "string") return url;
  throw new UserError("not-deployed", {
    message: `${stage}-delivery is not deployed.`,
    fix: "Run mirrorform apply, or give --url.",
  });
}
