import { accessSync, constants, existsSync, lstatSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../../../support/errors";
import { readIfExists, writeAtomic } from "../../../support/files";
import { hints } from "../../../support/hints";

/** A mirror's folder below a root on this machine, and what is kept about it in the root's `.mirrorform/sync/`. */
export class LocalTree {
  readonly root: string;
  readonly path: string;
  /** Stands for a worker's `tools` mount. */
  readonly tools: string;
  readonly logFile: string;
  private readonly claimFile: string;

  constructor(root: string, name: string) {
    if (root === "")
      throw new UserError("invalid-argument", {
        message: `${hints().option("root")} is empty.`,
        fix: "Name a folder.",
      });
    this.root = resolve(root);
    this.path = join(this.root, name);
    this.tools = join(this.root, ".mirrorform", "sync");
    this.logFile = join(this.tools, "logs", name, "latest");
    this.claimFile = join(this.tools, "trees", `${name}.json`);
    this.check();
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  /** Whether an earlier sync made or took over this very folder. */
  get isClaimed(): boolean {
    return this.exists && readIfExists(this.claimFile) === this.identity();
  }

  /** Whether it holds files that no sync put there. */
  get isForeign(): boolean {
    return this.exists && !this.isClaimed && readdirSync(this.path).length > 0;
  }

  /** Makes the folder a sync's own. `stale` are the folders that describe an earlier one of this name. */
  claim(stale: readonly string[]): void {
    mkdirSync(dirname(this.logFile), { recursive: true });
    if (this.isClaimed) return;
    for (const folder of stale) rmSync(folder, { recursive: true, force: true });
    mkdirSync(this.path, { recursive: true });
    writeAtomic(this.claimFile, this.identity());
  }

  private identity(): string {
    // A new folder often gets the inode of one that was just deleted.
    const { ino, birthtimeMs: born } = lstatSync(this.path);
    return JSON.stringify({ version: 1, inode: ino, born });
  }

  private check(): void {
    const fix = `Give ${hints().option("root")} another folder.`;
    let nearest = this.root;
    while (!existsSync(nearest)) nearest = dirname(nearest);
    try {
      // The dot makes a plain file fail too.
      accessSync(`${nearest}/.`, constants.R_OK | constants.W_OK | constants.X_OK);
    } catch {
      throw new UserError("invalid-argument", {
        message: `${JSON.stringify(nearest)} is not a folder that you can write to.`,
        fix,
      });
    }
    if (lstatSync(this.path, { throwIfNoEntry: false })?.isDirectory() === false)
      throw new UserError("invalid-argument", {
        message: `${JSON.stringify(this.path)} is a file or a link, not a folder.`,
        fix,
      });
  }
}
