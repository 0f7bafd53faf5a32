import {
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { cachePath } from "../../../support/cache";
import { sha256 } from "../../../support/hash";
import { takeLock } from "../../../support/lock";
import { isRunning, listScratch } from "../../../support/scratch";
import type { SynthesizedStack } from "../../terraform/manifest";
import { moduleFolders } from "../../terraform/modules";
import type { RunOptions } from "../../terraform/run";
import { isTerraformFile } from "../stacks/configuration";
import { realFolderOf } from "../stacks/project-folder";

const ASKS_FOR_PATH = /\bpath\.cwd\b|\babspath\s*\(/;

export interface StablePath {
  /** Leads to the workspace until it is released, and to the stack's real folder afterwards. */
  readonly path: string;
  /** The start of `path`, which stands for `/`. */
  readonly root: string;
  release(): void;
}

/**
 * Returns a path to an initialized workspace that is the same in every run. Terraform takes `path.cwd` and `abspath()`
 * from `PWD` when that leads to its folder. Nothing if the stack uses neither, or another run has the name.
 */
export async function claimStablePath(
  stack: SynthesizedStack,
  { cwd, signal }: RunOptions,
): Promise<StablePath | undefined> {
  if (!asksForPath(cwd) || !existsSync(realFolderOf(stack))) return undefined;
  const real = realpathSync(realFolderOf(stack));
  if (!cwd.endsWith(real)) return undefined;
  const name = sha256(real).slice(0, 12);
  const folder = stack.isolation ? join(stack.isolation.folder, "paths", name) : cachePath("paths", name);
  const lock = await takeLock(folder, { signal });
  if ("holder" in lock) return undefined;

  // The link stands for the root, so that a path with `..` in it stays right when it is shortened.
  const link = join(folder, "root");
  const leadsTo = (): string => (existsSync(link) ? realpathSync(link) : "/");
  // A suspended run loses the lock, and goes on using the link when it wakes.
  if (isInUse(leadsTo())) {
    lock.release();
    return undefined;
  }
  const workspace = cwd.slice(0, -real.length);
  const pointAt = (target: string): void => {
    rmSync(`${link}.new`, { force: true });
    symlinkSync(target, `${link}.new`);
    renameSync(`${link}.new`, link);
  };
  pointAt(workspace);
  return {
    path: join(link, real),
    root: link,
    release() {
      if (leadsTo() === workspace) pointAt("/");
      lock.release();
    },
  };
}

function isInUse(workspace: string): boolean {
  return listScratch(dirname(workspace)).some(
    ({ folder, pid }) => folder === workspace && pid !== undefined && isRunning(pid),
  );
}

function asksForPath(cwd: string): boolean {
  return moduleFolders(cwd).some((folder) =>
    readdirSync(folder)
      .filter((name) => isTerraformFile(name) && !name.startsWith("."))
      .some((name) => ASKS_FOR_PATH.test(readFileSync(join(folder, name), "utf8"))),
  );
}
