import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachePath } from "../../support/cache";
import { UserError } from "../../support/errors";
import { readIfExists, writeAtomic } from "../../support/files";
import { withScratch } from "../../support/scratch";
import { tryParseJson } from "../../support/try-json";
import { outlineProvider, type ProviderOutline, type ProviderSchema } from "./outline";
import { OWN_DATA_FOLDER, terraform } from "./run";

export const LOCK_FILE = ".terraform.lock.hcl";

export interface Requirement {
  readonly source: string;
  /** A version constraint. */
  readonly version?: string;
}

/** Returns one name for `aws`, `hashicorp/aws` and `registry.terraform.io/hashicorp/aws`. */
function canonical(source: string): string {
  const short = source.toLowerCase().replace(/^registry\.(terraform\.io|opentofu\.org)\//, "");
  return short.includes("/") ? short : `hashicorp/${short}`;
}

function lockedVersion(folder: string, source: string): string | undefined {
  const text = readIfExists(join(folder, LOCK_FILE)) ?? "";
  const entries = [...text.matchAll(/^provider\s+"([^"]+)"\s*\{[^}]*?\bversion\s*=\s*"([^"]+)"/gm)];
  return entries.find(([, address = ""]) => canonical(address) === canonical(source))?.[2];
}

function cacheFile(source: string, version: string): string {
  return cachePath("provider-outlines-1", `${encodeURIComponent(`${canonical(source)}@${version}`)}.json`);
}

function cached(source: string, version: string | undefined): ProviderOutline | undefined {
  // Missing or damaged: either way the provider is asked again.
  const text = version && readIfExists(cacheFile(source, version));
  return tryParseJson(text) as ProviderOutline | undefined;
}

/** Returns the outline of the provider version that the configuration in `folder` would use. Each version is started once. */
export async function providerOutline(
  { source, version: constraint }: Requirement,
  folder: string,
  signal?: AbortSignal,
): Promise<ProviderOutline> {
  const locked = lockedVersion(folder, source);
  const wanted = /^\s*=?\s*(\d+\.\d+\.\d+[\w.+-]*)\s*$/.exec(constraint ?? "")?.[1] ?? locked;
  return (
    cached(source, wanted) ??
    withScratch(async (cwd) => {
      const run = { cwd, signal, env: OWN_DATA_FOLDER };
      const required_providers = { wanted: { source, version: wanted ?? constraint } };
      writeFileSync(join(cwd, "main.tf.json"), JSON.stringify({ terraform: { required_providers } }));
      // With the lock file, Terraform checks the provider's hashes before it starts it.
      if (locked && locked === wanted) copyFileSync(join(folder, LOCK_FILE), join(cwd, LOCK_FILE));
      await terraform(["init", "-backend=false", "-no-color"], run);

      const version = wanted ?? lockedVersion(cwd, source);
      const known = cached(source, version);
      if (known) return known;
      const { provider_schemas = {} } = JSON.parse(
        await terraform(["providers", "schema", "-json"], run),
      ) as {
        provider_schemas?: Record<string, ProviderSchema>;
      };
      const [schema] = Object.values(provider_schemas);
      if (!schema)
        throw new UserError("terraform-failed", { message: `The provider ${source} gave no schema.` });
      const outline = outlineProvider(schema);
      if (version) writeAtomic(cacheFile(source, version), JSON.stringify(outline));
      return outline;
    })
  );
}
