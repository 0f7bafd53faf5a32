import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync } from "node:fs";
import { rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import execa from "execa";
import { cachePath } from "../../support/cache";
import { UserError } from "../../support/errors";
import { sha256 } from "../../support/hash";
import { EXECA, startError } from "../../support/processes";
import { GROUPS, type Group, type GroupName } from "./groups";
import { findProgram, writeLauncher } from "../../support/programs";
import { writeProviderMirror } from "./providers";

const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

export function findInstaller(): string | undefined {
  // A shell that has set conda up knows it as a function, and names the program in a variable.
  const { MAMBA_EXE, CONDA_EXE } = process.env;
  return [...["micromamba", "mamba", "conda"].map((name) => findProgram(name)), MAMBA_EXE, CONDA_EXE].find(
    (file) => file && existsSync(file),
  );
}

/** A group's folder in the cache, named after its pins. It exists only once it is complete, with `bin/` and any `mirror/`. */
export function groupFolder(name: GroupName): string {
  const { packages, programs } = GROUPS[name];
  const pins = JSON.stringify([packages, programs, process.platform, process.arch]);
  return cachePath("tools", `${name}-${sha256(pins).slice(0, 8)}`);
}

/**
 * Installs a group into the cache.
 *
 * A conda prefix can't be moved, so each attempt has a folder of its own, published by one symbolic link.
 * That needs no lock: an interrupted attempt is never seen, and of two at once the first to finish wins.
 */
export async function install(name: GroupName, installer: string): Promise<void> {
  const { packages, programs }: Group = GROUPS[name];
  const published = groupFolder(name);
  mkdirSync(dirname(published), { recursive: true });
  removeAbandonedAttempts(dirname(published));

  const attempt = mkdtempSync(`${published}.`);
  const prefix = join(attempt, "prefix");
  try {
    await createPrefix(installer, prefix, packages);
    mkdirSync(join(attempt, "bin"));
    // Not links: nginx is a script that looks for its files beside the path it was called by.
    for (const program of programs) writeLauncher(join(attempt, "bin", program), [locate(program, prefix)]);
    writeProviderMirror(prefix, join(attempt, "mirror"));
    if (isDangling(published)) rmSync(published, { force: true });
    symlinkSync(basename(attempt), published);
  } catch (error) {
    rmSync(attempt, { recursive: true, force: true });
    if (!existsSync(published)) throw error;
  }
}

async function createPrefix(installer: string, prefix: string, packages: readonly string[]): Promise<void> {
  const options = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  const result = await execa(installer, ["create", ...options, ...packages], EXECA);
  if (!result.failed) return;
  const reason = startError(result)?.message ?? (result.stderr || result.stdout).trim();
  throw new UserError("program-failed", {
    message: `${basename(installer)} could not install ${packages.join(" ")}:\n${reason}\n`,
    fix: "Run this again, or set MIRRORFORM_TOOLS=path to use the programs on PATH.",
  });
}

function locate(program: string, prefix: string): string {
  const file = findProgram(program, join(prefix, "bin")) ?? findProgram(program, join(prefix, "sbin"));
  if (!file) throw new Error(`The packages in ${prefix} don't provide ${program}.`);
  return file;
}

function isDangling(link: string): boolean {
  return lstatSync(link, { throwIfNoEntry: false }) !== undefined && !existsSync(link);
}

function removeAbandonedAttempts(folder: string): void {
  const entries = readdirSync(folder, { withFileTypes: true });
  const links = entries.filter((entry) => entry.isSymbolicLink());
  const inUse = new Set(links.map((link) => readlinkSync(join(folder, link.name))));
  for (const { name } of entries.filter((entry) => entry.isDirectory() && !inUse.has(entry.name))) {
    const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) {
      rmSync(join(folder, name), { recursive: true, force: true });
    }
  }
}
