import { tmpdir } from "node:os";
import execa from "execa";
import { UserError } from "../../support/errors";
import { EXECA } from "../../support/processes";
import { isOlder, OLDEST_TERRAFORM } from "../../support/versions";
import { INSTALL_TERRAFORM, requireStarted, terraformProgram } from "./run";

/**
 * Returns Terraform's name and version, as in `OpenTofu 1.11.5`, and throws if it is missing or too old.
 * A wrapper that prints no version gives nothing: each stack's `required_version` still checks it.
 */
export async function requireTerraform(): Promise<string | undefined> {
  const result = await execa(terraformProgram(), ["version"], {
    ...EXECA,
    // Stacks run in scratch folders, and a version manager chooses by the folder.
    cwd: tmpdir(),
    env: { CHECKPOINT_DISABLE: "1" },
    timeout: 20_000,
    killSignal: "SIGKILL",
  });
  requireStarted(result);
  const [, product, version] = /^(Terraform|OpenTofu) v(\d\S*)/m.exec(result.stdout) ?? [];
  if (version === undefined) return undefined;
  if (!isOlder(version, OLDEST_TERRAFORM)) return `${product} ${version}`;
  throw new UserError("missing-program", {
    message: `${product} ${version} is too old.`,
    fix: INSTALL_TERRAFORM,
  });
}
