import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync } from "node:fs";
import { rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { cachePath } from "../../support/cache";
import { UserError } from "../../support/errors";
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

/** Exists only once the group is complete, and then holds `bin/` and any `mirror/`. New pins get a new one. */
export function groupFolder(name: GroupName): string {
  const { packages, programs } = GROUPS[name];
  const pins = JSON.stringify([packages, programs, process.platform, process.arch]);
  return cachePath("tools", `${name}-${createHash("sha256").update(pins).digest("hex").slice(0, 8)}`);
}

/**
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
  try {
    await promisify(execFile)(installer, ["create", ...options, ...packages], { maxBuffer: Infinity });
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    throw new UserError({
      message: `${basename(installer)} could not install ${packages.join(" ")}:\n${(stderr || message).trim()}\n`,
      fix: "Run this again, or set MIRRORFORM_TOOLS=path to use the programs on PATH.",
    });
  }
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
