import { execFile } from "node:child_process";
import { tmpdir } from "node:os";
import { UserError } from "../../support/errors";
import { isOlder, OLDEST_TERRAFORM } from "../../support/versions";
import { cannotStart, INSTALL_TERRAFORM, terraformProgram } from "./run";

const PATIENCE_MS = 20_000;

/**
 * Refuses a program that is missing or too old, and gives its name and version, as in `OpenTofu 1.11.5`.
 * One that doesn't tell, such as a wrapper, gives nothing: each stack's `required_version` still holds it.
 */
export async function requireTerraform(): Promise<string | undefined> {
  const [, product, version] = /^(Terraform|OpenTofu) v(\d\S*)/m.exec(await askVersion()) ?? [];
  if (version === undefined) return undefined;
  if (!isOlder(version, OLDEST_TERRAFORM)) return `${product} ${version}`;
  throw new UserError({ message: `${product} ${version} is too old.`, fix: INSTALL_TERRAFORM });
}

function askVersion(): Promise<string> {
  const env = { ...process.env, CHECKPOINT_DISABLE: "1" };
  // Stacks run in scratch folders, and a version manager chooses by the folder.
  const options = { cwd: tmpdir(), env, timeout: PATIENCE_MS, killSignal: "SIGKILL" } as const;
  return new Promise((resolve, reject) => {
    execFile(terraformProgram(), ["version"], options, (error, stdout) => {
      if (error?.syscall) reject(cannotStart(error as NodeJS.ErrnoException));
      else resolve(stdout);
    });
  });
}
