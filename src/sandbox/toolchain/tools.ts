import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import execa from "execa";
import { cachePath } from "../../support/cache";
import { UserError } from "../../support/errors";
import { writeAtomic } from "../../support/files";
import { sha256 } from "../../support/hash";
import { EXECA } from "../../support/processes";
import { GROUPS, PROVIDER_GROUPS, type Group, type GroupName } from "./groups";
import { findInstaller, groupFolder, install } from "./install";
import { findProgram } from "../../support/programs";
import { downloadConfig, mirrorConfig } from "./providers";

/** Variables to lay over `process.env`. */
export type ToolEnvironment = Readonly<Record<string, string>> & { readonly PATH: string };

const NO_TELEMETRY = { CHECKPOINT_DISABLE: "1", DISABLE_VERSION_CHECK: "true" };

const isPathOnly = (): boolean => process.env.MIRRORFORM_TOOLS === "path";
const isCached = (name: GroupName): boolean => !isPathOnly() && existsSync(groupFolder(name));

interface ToolStatus {
  /** The groups that the cache lacks. */
  readonly absent: readonly GroupName[];
  readonly installer?: string;
  /** The programs that neither the installer nor PATH provides. */
  readonly missing: readonly string[];
}

/** Says what `ensureTools` would have to install, or could not. */
export function toolStatus(groups: readonly GroupName[]): ToolStatus {
  const absent = groups.filter((name) => !isCached(name));
  const installer = isPathOnly() ? undefined : findInstaller();
  return {
    absent,
    installer,
    missing: installer ? [] : absent.flatMap((name) => missingFromPath(GROUPS[name])),
  };
}

/** Installs the groups that the cache lacks, and gives the environment in which their programs run. */
export async function ensureTools(
  wanted: readonly GroupName[],
  report: (line: string) => void = (line) => process.stderr.write(`${line}\n`),
): Promise<ToolEnvironment> {
  const needsProviders = wanted.includes("terraform") || wanted.includes("opentofu");
  const groups = [...new Set<GroupName>(needsProviders ? [...wanted, "providers"] : wanted)];
  const { absent, installer, missing } = toolStatus(groups);
  if (installer) {
    for (const name of absent) {
      report(`Installing ${GROUPS[name].packages.join(" ")} into ${cachePath("tools")}`);
      await install(name, installer);
    }
  } else {
    refuseMissing(missing);
  }

  const inherited = process.env.PATH?.split(delimiter) ?? [];
  // A folder that is on PATH already keeps its place: the sandbox puts its own `terraform` in front.
  const added = groups
    .filter(isCached)
    .map((name) => join(groupFolder(name), "bin"))
    .filter((folder) => !inherited.includes(folder));
  return {
    ...NO_TELEMETRY,
    // The AWS provider spends a quarter of its start-up collecting garbage. This costs about 100 MB.
    GOGC: "400",
    ...(needsProviders && { TF_CLI_CONFIG_FILE: writeCliConfig() }),
    PATH: [...added, ...inherited].join(delimiter),
  };
}

function refuseMissing(missing: readonly string[]): void {
  if (missing.length === 0) return;
  throw new UserError("missing-program", {
    message: `These programs are needed and are not on PATH: ${missing.join(", ")}.`,
    fix: "Install them, or install micromamba, mamba or conda, through which mirrorform gets them itself.",
  });
}

function missingFromPath({ programs, probe, byHand }: Group): string[] {
  const missing = programs.filter((program) => !findProgram(program));
  const works = missing.length === 0 && (!probe || !execa.sync(probe[0], probe.slice(1), EXECA).failed);
  if (works) return [];
  return byHand ? [byHand] : missing;
}

function writeCliConfig(): string {
  const downloads = cachePath("downloaded-providers");
  const mirrors = [...PROVIDER_GROUPS.values()]
    .filter(isCached)
    .map((name) => join(groupFolder(name), "mirror"));
  if (!isCached("providers")) mkdirSync(downloads, { recursive: true });
  const text = isCached("providers") ? mirrorConfig(mirrors) : downloadConfig(downloads);
  // Named after its content, so that no other run changes it under this one.
  const file = cachePath("terraform-cli", `${sha256(text).slice(0, 12)}.tfrc`);
  writeAtomic(file, text);
  return file;
}
