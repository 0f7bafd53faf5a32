// Which version of a provider a binding takes its types from, when the lock file names none.
import { dirname, join, resolve } from "node:path";
import { UserError } from "../../../support/errors";
import { readIfExists } from "../../../support/files";
import { tryParseJson } from "../../../support/try-json";
import type { ProviderSchema } from "../../terraform/outline";
import { cachedVersions, canonical, lockedVersion, providerSchema } from "../../terraform/schema";
import { versionPicker } from "./versions";

export interface SchemaRequest {
  readonly provider: string;
  /** All that the module and its local modules ask of it. */
  readonly constraint?: string;
  /** The module's folder. */
  readonly folder: string;
  /** The binding's file. */
  readonly out: string;
  readonly signal?: AbortSignal;
}

/** Whether the module takes this version. A constraint that Terraform would refuse is left for it to refuse. */
export function allows({ constraint }: SchemaRequest, version: string): boolean {
  try {
    return versionPicker(constraint ?? version)([version]) !== undefined;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

/**
 * Loads the schema of the `pinned` version, or else of the one that the app is likeliest to run: that of its
 * prebuilt provider package, that of the module's `.terraform.lock.hcl`, or the newest to be had.
 */
export async function loadSchema(
  request: SchemaRequest,
  pinned?: string,
): Promise<{ schema: ProviderSchema; version?: string }> {
  const { provider: source, constraint, folder, out, signal } = request;
  const exact = [pinned, packagedVersion(source, dirname(resolve(out))), lockedVersion(folder, source)].find(
    (version) => version !== undefined && allows(request, version),
  );
  try {
    return await providerSchema({ source, version: exact ?? constraint }, signal);
  } catch (error) {
    const usable = cachedVersions(source).filter((version) => allows(request, version));
    const version = versionPicker()(usable);
    if (!(error instanceof UserError) || signal?.aborted || exact || !version) throw error;
    return providerSchema({ source, version }, signal);
  }
}

/** Returns the version that the nearest package such as `@cdktf/provider-aws` was generated from. */
function packagedVersion(source: string, folder: string): string | undefined {
  const name = `provider-${source.slice(source.lastIndexOf("/") + 1)}`;
  for (const scope of ["cdktf", "cdktn"]) {
    const manifest = tryParseJson(
      readIfExists(join(folder, "node_modules", `@${scope}`, name, "package.json")),
    ) as Partial<Record<"cdktf" | "cdktn", { provider?: { name?: string; version?: string } }>> | undefined;
    const provider = (manifest?.cdktf ?? manifest?.cdktn)?.provider;
    if (canonical(provider?.name ?? "") === source) return provider?.version;
  }
  return folder === dirname(folder) ? undefined : packagedVersion(source, dirname(folder));
}
