import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { UserError } from "../../support/errors";
import { OLDEST_TERRAFORM } from "../../support/versions";

export interface RunOptions {
  readonly cwd: string;
  /** Interrupts Terraform once, as Ctrl-C would. The run still ends only when Terraform does. */
  readonly signal?: AbortSignal;
  /** Laid over this process's environment. */
  readonly env?: Readonly<Record<string, string>>;
  /** Gets each line of standard output as it is printed. */
  readonly onLine?: (line: string) => void;
}

export interface Outcome {
  readonly succeeded: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

/** Keeps a run in a scratch folder out of the data folder that the user's `TF_DATA_DIR` may name. */
export const OWN_DATA_FOLDER = { TF_DATA_DIR: ".terraform" };

export const INSTALL_TERRAFORM =
  `Install Terraform ${OLDEST_TERRAFORM} or later (https://developer.hashicorp.com/terraform/install), ` +
  `or OpenTofu ${OLDEST_TERRAFORM} or later and set TERRAFORM_BINARY_NAME=tofu.`;

/** Terraform, or the program that cdktf's `TERRAFORM_BINARY_NAME` names. */
export function terraformProgram(): string {
  return process.env.TERRAFORM_BINARY_NAME || "terraform";
}

/** Runs a command that must succeed, and returns its standard output. */
export async function terraform(args: readonly string[], options: RunOptions): Promise<string> {
  return outputOf(args, await attempt(args, options));
}

/** The standard output of a command that has ended. It throws if the command failed. */
export function outputOf(args: readonly string[], { succeeded, stdout, stderr }: Outcome): string {
  if (!succeeded)
    throw new UserError({ message: `${terraformProgram()} ${args[0]} failed:\n${stderr.trim()}` });
  return stdout;
}

/** Runs a command whose failure is a result too. */
export function attempt(args: readonly string[], { cwd, signal, env, onLine }: RunOptions): Promise<Outcome> {
  const program = terraformProgram();
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw new UserError({ message: "interrupted." });
    const child = spawn(program, args, {
      cwd,
      // Starting a large provider is mostly garbage collection.
      env: {
        GOGC: "400",
        ...process.env,
        ...env,
        TF_IN_AUTOMATION: "1",
        TF_INPUT: "0",
        CHECKPOINT_DISABLE: "1",
      },
      stdio: ["ignore", "pipe", "pipe"],
      // Out of the terminal's process group: a second interrupt would make Terraform quit without saving.
      detached: true,
    });
    const interrupt = (): boolean => child.kill("SIGINT");
    signal?.addEventListener("abort", interrupt, { once: true });

    let stdout = "";
    let stderr = "";
    child.stdout.setEncoding("utf8").on("data", (text: string) => (stdout += text));
    if (onLine) createInterface({ input: child.stdout }).on("line", onLine);
    child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr += text));
    child.on("error", (error) => reject(cannotStart(error)));
    child.on("close", (code) => {
      signal?.removeEventListener("abort", interrupt);
      resolve({ succeeded: code === 0, stdout, stderr });
    });
  });
}

export function cannotStart({ code, message }: NodeJS.ErrnoException): UserError {
  const why = code === "ENOENT" ? "it was not found" : message;
  return new UserError({ message: `can't run ${terraformProgram()}: ${why}.`, fix: INSTALL_TERRAFORM });
}
