import {
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { cachePath } from "../../support/cache";
import { tryLock } from "../../support/lock";
import type { SynthesizedStack } from "../terraform/manifest";
import { sandboxFolder } from "../../sandbox/folder";
import { moduleFolders } from "../terraform/modules";
import { sha256 } from "./configuration";
import { realFolderOf } from "./project-folder";

const ASKS_FOR_PATH = /\bpath\.cwd\b|\babspath\s*\(/;

export interface StablePath {
  /** Leads to the workspace until it is released, and to the stack's real folder afterwards. */
  readonly path: string;
  /** The start of `path`, which stands for `/`. */
  readonly root: string;
  release(): void;
}

/**
 * A name for an initialized workspace that is the same in every run. Terraform takes `path.cwd` and `abspath()`
 * from `PWD` when that leads to its folder. Nothing if the stack uses neither, or another run has the name.
 */
export function claimStablePath(stack: SynthesizedStack, cwd: string): StablePath | undefined {
  if (!asksForPath(cwd) || !existsSync(realFolderOf(stack))) return undefined;
  const real = realpathSync(realFolderOf(stack));
  if (!cwd.endsWith(real)) return undefined;
  const name = sha256(real).slice(0, 12);
  const sandbox = sandboxFolder();
  const folder = sandbox ? join(sandbox, "paths", name) : cachePath("paths", name);
  const lock = tryLock(folder);
  if (!("release" in lock)) return undefined;

  // The link stands for the root, so that a path with `..` in it stays right when it is shortened.
  const link = join(folder, "root");
  const pointAt = (target: string): void => {
    rmSync(`${link}.new`, { force: true });
    symlinkSync(target, `${link}.new`);
    renameSync(`${link}.new`, link);
  };
  pointAt(cwd.slice(0, -real.length));
  return {
    path: join(link, real),
    root: link,
    release() {
      if (existsSync(folder)) pointAt("/");
      lock.release();
    },
  };
}

function asksForPath(cwd: string): boolean {
  return moduleFolders(cwd).some((folder) =>
    readdirSync(folder)
      .filter((name) => /^[^.].*\.(tf|tofu)(\.json)?$/.test(name))
      .some((name) => ASKS_FOR_PATH.test(readFileSync(join(folder, name), "utf8"))),
  );
}
