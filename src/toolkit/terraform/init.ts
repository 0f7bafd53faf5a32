import { existsSync } from "node:fs";
import { join } from "node:path";
import { cachePath } from "../../support/cache";
import { sha256 } from "../../support/hash";
import { withLock } from "../../support/lock";
import { type RunOptions, terraform } from "./run";
import { LOCK_FILE } from "./schema";

export const INIT = ["init", "-no-color", "-lock=false"];

/** Initializes a scratch folder through a plugin cache, so that each provider is downloaded once. */
export async function initWithCache(run: RunOptions): Promise<void> {
  // Another CLI configuration may install other files under the same provider's name.
  const source = sha256(process.env.TF_CLI_CONFIG_FILE ?? "").slice(0, 12);
  const cache = process.env.TF_PLUGIN_CACHE_DIR || cachePath("plugins", source);
  const env = {
    ...run.env,
    TF_PLUGIN_CACHE_DIR: cache,
    // With no lock file Terraform would download again, only to complete one that is thrown away.
    ...(!existsSync(join(run.cwd, LOCK_FILE)) && { TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE: "1" }),
  };
  // Terraform's plugin cache isn't safe for two writers.
  await withLock(cache, () => terraform(INIT, { ...run, env }), run.signal);
}
