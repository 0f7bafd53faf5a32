import { createHash } from "node:crypto";
import { lstatSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { processNamespace } from "./processes";

const NAME = /^mirrorform-(\d+)\.([0-9a-f]{6})-\w{6}$/;

/** A temporary folder that some process of this user made. */
export interface Scratch {
  readonly folder: string;
  /** The id of that process. Missing when it ran on another machine or in another container. */
  readonly pid?: number;
}

const machine = (): string =>
  createHash("sha256").update(`${hostname()} ${processNamespace()}`).digest("hex").slice(0, 6);

/** Makes a folder that only this user can read. It is named after this process, in case that is killed. */
export function makeScratch(parent = tmpdir()): string {
  return realpathSync(mkdtempSync(join(parent, `mirrorform-${process.pid}.${machine()}-`)));
}

/** This user's scratch folders in `parent`. */
export function listScratch(parent: string): Scratch[] {
  const here = machine();
  return readdirSync(parent).flatMap((name) => {
    const [, pid, madeOn] = NAME.exec(name) ?? [];
    const folder = join(parent, name);
    const entry = pid ? lstatSync(folder, { throwIfNoEntry: false }) : undefined;
    if (!entry?.isDirectory() || entry.uid !== process.getuid?.()) return [];
    return { folder, pid: madeOn === here ? Number(pid) : undefined };
  });
}

/** Runs `work` with a new folder that only this user can read, and removes the folder afterwards. */
export async function withScratch<T>(work: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = makeScratch();
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
