import execa from "execa";
import { type Problem, UserError } from "../../../support/errors";
import type { Mirror } from "../../../mirror/site/model";
import { hints } from "../../../support/hints";
import { EXECA } from "../../../support/processes";
import { findProgram } from "../../../support/programs";
import { ensureTools, toolStatus } from "../../../sandbox/toolchain/tools";

/** Holds the private key of `rsync.sshKey`. Without it, ssh uses the user's own keys and agent. */
export const SSH_KEY_VARIABLE = "MIRRORFORM_SSH_KEY";

const REQUIRE_PYTHON = "import sys; sys.exit(sys.version_info < (3, 9))";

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
    throw new UserError("unsupported", {
      message: "A job's wrapper runs only on Linux.",
      fix: "Use a container or a VM.",
    });
  if (mirror.store === "s3") {
    throw new UserError("unsupported", {
      message: `${mirror.name} has store: s3, so its command writes to the stage's bucket and not to a folder.`,
      fix: "Try it in a stage of its own.",
    });
  }
  const python = findProgram("python3");
  const hasPython = python !== undefined && !(await execa(python, ["-Ic", REQUIRE_PYTHON], EXECA)).failed;
  const lacksRsync = mirror.method !== "command" && mirror.image === undefined && !findProgram("rsync");
  const unset = secretVariables(mirror).filter((name) => !process.env[name]);
  const problems: (Problem | false)[] = [
    !hasPython && {
      message: "A job's wrapper needs python3, version 3.9 or later, on PATH.",
      fix: "Install it.",
    },
    mirror.image !== undefined &&
      !findProgram("docker") && {
        message: `${mirror.name} runs in a container, and docker is not on PATH.`,
        fix: "Install Docker.",
      },
    lacksRsync &&
      toolStatus(["servers"]).missing.length > 0 && { message: "rsync is not on PATH.", fix: "Install it." },
    ...unset.map((name) => ({
      message: `${mirror.name} takes ${name} from a secret in AWS, which ${hints().option("root")} does not read.`,
      fix: `Set it in the environment, as with: read -rs ${name} && export ${name}`,
    })),
  ];
  const found = problems.filter((problem) => problem !== false);
  if (!hasPython || found.length > 0) {
    const lacksProgram = found.length > unset.length;
    throw new UserError(lacksProgram ? "missing-program" : "invalid-argument", found);
  }
  return { python, path: lacksRsync ? (await ensureTools(["servers"])).PATH : process.env.PATH };
}
