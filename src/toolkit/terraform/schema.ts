import { copyFileSync, existsSync, readdirSync, writeFileSync } from "node:fs";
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
export function canonical(source: string): string {
  const short = source.toLowerCase().replace(/^registry\.(terraform\.io|opentofu\.org)\//, "");
  return short.includes("/") ? short : `hashicorp/${short}`;
}

/** Returns the version of a provider that the `.terraform.lock.hcl` in a folder names. */
export function lockedVersion(folder: string, source: string): string | undefined {
  const text = readIfExists(join(folder, LOCK_FILE)) ?? "";
  const entries = [...text.matchAll(/^provider\s+"([^"]+)"\s*\{[^}]*?\bversion\s*=\s*"([^"]+)"/gm)];
  return entries.find(([, address = ""]) => canonical(address) === canonical(source))?.[2];
}

/** What is kept of a provider's schema. Each part has a file of its own, so that an export reads only the outline. */
interface Digest {
  readonly outlines: ProviderOutline;
  /** As Terraform printed it. */
  readonly schemas: { readonly provider_schemas?: Readonly<Record<string, ProviderSchema>> };
}

const cacheFolder = (part: keyof Digest): string => cachePath(`provider-${part}-1`);
const cachePrefix = (source: string): string => encodeURIComponent(`${canonical(source)}@`);
const cacheFile = (part: keyof Digest, source: string, version: string): string =>
  join(cacheFolder(part), `${cachePrefix(source)}${encodeURIComponent(version)}.json`);

/** Returns the versions of a provider whose schemas are in the cache. */
export function cachedVersions(source: string): string[] {
  const [folder, prefix] = [cacheFolder("schemas"), cachePrefix(source)];
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.startsWith(prefix) && name.endsWith(".json"))
    .map((name) => decodeURIComponent(name.slice(prefix.length, -".json".length)));
}

/** Returns the outline of the provider version that the configuration in `folder` would use. */
export async function providerOutline(
  requirement: Requirement,
  folder: string,
  signal?: AbortSignal,
): Promise<ProviderOutline> {
  return (await load("outlines", requirement, folder, signal)).value;
}

/** Returns the whole schema of the newest provider version that meets the requirement, and that version. */
export async function providerSchema(
  requirement: Requirement,
  signal?: AbortSignal,
): Promise<{ schema: ProviderSchema; version?: string }> {
  const { value, version } = await load("schemas", requirement, undefined, signal);
  return { schema: schemaIn(value, requirement.source), version };
}

interface Loaded<Part extends keyof Digest> {
  readonly value: Digest[Part];
  /** Missing for a provider that Terraform doesn't install, as under `dev_overrides`. */
  readonly version?: string;
}

/** Each version is started once, for all parts. */
async function load<Part extends keyof Digest>(
  part: Part,
  { source, version: constraint }: Requirement,
  folder: string | undefined,
  signal?: AbortSignal,
): Promise<Loaded<Part>> {
  const cached = (version: string | undefined): Loaded<Part> | undefined => {
    // Missing or damaged: either way the provider is asked again.
    const value = tryParseJson(version && readIfExists(cacheFile(part, source, version)));
    return value ? { value: value as Digest[Part], version } : undefined;
  };
  const locked = folder === undefined ? undefined : lockedVersion(folder, source);
  const wanted = /^\s*=?\s*(\d+\.\d+\.\d+[\w.+-]*)\s*$/.exec(constraint ?? "")?.[1] ?? locked;
  return (
    cached(wanted) ??
    withScratch(async (cwd) => {
      const run = { cwd, signal, env: OWN_DATA_FOLDER };
      const required_providers = { wanted: { source, version: wanted ?? constraint } };
      writeFileSync(join(cwd, "main.tf.json"), JSON.stringify({ terraform: { required_providers } }));
      // With the lock file, Terraform checks the provider's hashes before it starts it.
      if (locked && locked === wanted) copyFileSync(join(folder ?? "", LOCK_FILE), join(cwd, LOCK_FILE));
      await terraform(["init", "-backend=false", "-no-color"], run);

      const version = wanted ?? lockedVersion(cwd, source);
      const known = cached(version);
      if (known) return known;
      const text = await terraform(["providers", "schema", "-json"], run);
      const schemas = JSON.parse(text) as Digest["schemas"];
      const digest: Digest = { schemas, outlines: outlineProvider(schemaIn(schemas, source)) };
      if (version) {
        writeAtomic(cacheFile("schemas", source, version), text);
        writeAtomic(cacheFile("outlines", source, version), JSON.stringify(digest.outlines));
      }
      return { value: digest[part], version };
    })
  );
}

function schemaIn({ provider_schemas = {} }: Digest["schemas"], source: string): ProviderSchema {
  const [schema] = Object.values(provider_schemas);
  if (schema) return schema;
  throw new UserError("terraform-failed", { message: `The provider ${source} gave no schema.` });
}
