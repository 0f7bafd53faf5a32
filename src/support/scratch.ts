// Temporary folders. Each is named after its process, so that a later run can remove those of a killed one.
import { existsSync, lstatSync, mkdtempSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { realpathSync, rmSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { sha256 } from "./hash";

const NAME = /^mirrorform-(\d+)\.([0-9a-f]{6})-\w{6}$/;
const PID_NAMESPACE = "/proc/self/ns/pid";

/** A temporary folder that some process of this user made. */
export interface Scratch {
  readonly folder: string;
  /** The id of that process. Missing when it ran on another machine or in another container. */
  readonly pid?: number;
}

/** A tag for where process ids count. Containers may share a host name and a folder, yet number processes apart. */
function machine(): string {
  const namespace = existsSync(PID_NAMESPACE) ? readlinkSync(PID_NAMESPACE).replace(/\D/g, "") : "";
  return sha256(`${hostname()} ${namespace}`).slice(0, 6);
}

/** Whether a process has this id. A zombie does not count: a container without an init never reaps one. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** Makes a folder that only this user can read. */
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
