import { spawnSync } from "node:child_process";
import { type Problem, UserError } from "../../../support/errors";
import type { Mirror } from "../../../mirror/site/model";
import { findProgram } from "../../../support/programs";
import { ensureTools, surveyTools } from "../../../sandbox/toolchain/tools";

/** Holds the private key of `rsync.sshKey`. Without it, ssh uses the user's own keys and agent. */
export const SSH_KEY_VARIABLE = "MIRRORFORM_SSH_KEY";

export interface Programs {
  readonly python: string;
  /** The PATH on which the job finds the rest. */
  readonly path: string | undefined;
}

/** The variables that a worker would fill from AWS. Here the user sets them. */
export function secretVariables({ env, rsync }: Mirror): string[] {
  const names = Object.keys(env).filter((name) => typeof env[name] !== "string");
  return rsync.password ? [...names, "RSYNC_PASSWORD"] : names;
}

/** Refuses a job that this machine can't run, with all that it lacks. */
export async function checkNeeds(mirror: Mirror): Promise<Programs> {
  if (process.platform !== "linux")
    throw new UserError({ message: "a job's wrapper runs only on Linux.", fix: "Use a container or a VM." });
  if (mirror.store === "s3") {
    throw new UserError({
      message: `${mirror.name} has store: s3, so its command writes to the stage's bucket and not to a folder.`,
      fix: "Try it in a stage of its own.",
    });
  }
  const python = findProgram("python3");
  const lacksRsync = mirror.method !== "command" && mirror.image === undefined && !findProgram("rsync");
  const problems: (Problem | false)[] = [
    !(
      python && spawnSync(python, ["-Ic", "import sys; sys.exit(sys.version_info < (3, 9))"]).status === 0
    ) && {
      message: "a job's wrapper needs python3, version 3.9 or later, on PATH.",
      fix: "Install it.",
    },
    mirror.image !== undefined &&
      !findProgram("docker") && {
        message: `${mirror.name} runs in a container, and docker is not on PATH.`,
        fix: "Install Docker.",
      },
    lacksRsync &&
      surveyTools(["servers"]).missing.length > 0 && { message: "rsync is not on PATH.", fix: "Install it." },
    ...secretVariables(mirror).map(
      (name) =>
        !process.env[name] && {
          message: `${mirror.name} takes ${name} from a secret in AWS, which --root does not read.`,
          fix: `Set it in the environment, as with: read -rs ${name} && export ${name}`,
        },
    ),
  ];
  const found = problems.filter((problem) => problem !== false);
  if (python === undefined || found.length > 0) throw new UserError(found);
  return { python, path: lacksRsync ? (await ensureTools(["servers"])).PATH : process.env.PATH };
}
