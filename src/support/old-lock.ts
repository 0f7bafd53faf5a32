import { mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { formatProblem, UserError } from "./errors";
import { birthOf, isRunning, processNamespace } from "./old-processes";

const PREFIX = ".mirrorform-lock-";
const HEARTBEAT_MS = 5000;
const SILENT_WAIT_MS = 30_000;
/** How long a lock outlasts a holder whose death can't be seen from here. */
export const ABANDONED_SECONDS = 30;

/** The files of the locks that this process holds. */
const held = new Set<string>();

const nameOf = (pid: number): string =>
  `${PREFIX}${pid}@${encodeURIComponent(hostname())}@${processNamespace()}`;

export const isLockFile = (name: string): boolean => name.startsWith(PREFIX);

/**
 * Locks a folder against all processes, or says who has it.
 *
 * Each taker leaves a file in its own name and then looks for others', so of two that start together at most one
 * passes. No file is ever taken over, so clearing a dead holder's can't remove a live one.
 */
export function tryLock(path: string): { readonly release: () => void } | { readonly holder: string } {
  mkdirSync(path, { recursive: true });
  const folder = realpathSync(path);
  const own = nameOf(process.pid);
  const file = join(folder, own);
  const others = (): string[] => readdirSync(folder).filter((name) => isLockFile(name) && name !== own);
  const heldBy = (name: string): { holder: string } => ({
    holder: name.slice(PREFIX.length).split("@", 2).join(" on "),
  });

  // Looking first keeps waiters from writing in a folder that the holder is reading.
  const present = held.has(file) ? own : others().find((name) => isAlive(folder, name));
  if (present) return heldBy(present);

  const birth = birthOf(process.pid);
  writeFileSync(file, birth);
  for (const name of others()) {
    if (isAlive(folder, name)) {
      rmSync(file, { force: true });
      return heldBy(name);
    }
    rmSync(join(folder, name), { force: true });
  }

  held.add(file);
  const heartbeat = setInterval(() => {
    try {
      writeFileSync(file, birth);
    } catch {
      // The folder is gone or the disk is full, and the work will say so if that matters.
    }
  }, HEARTBEAT_MS).unref();
  return {
    release() {
      clearInterval(heartbeat);
      held.delete(file);
      rmSync(file, { force: true });
    },
  };
}

/** Runs `work` as the only writer of a folder, when its turn comes. */
export async function withLock<T>(folder: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  let tellAt = Date.now() + SILENT_WAIT_MS;
  for (;;) {
    const lock = tryLock(folder);
    if ("release" in lock) {
      try {
        return await work();
      } finally {
        lock.release();
      }
    }
    if (signal?.aborted) throw new UserError({ message: "interrupted." });
    if (Date.now() > tellAt) {
      tellAt = Infinity;
      console.error(
        formatProblem(
          { message: `waiting for process ${lock.holder}, which is using ${folder}.` },
          "warning",
        ),
      );
    }
    // Uneven, or two that gave way to each other would meet again.
    await sleep(25 + Math.random() * 50);
  }
}

/**
 * A holder that is busy or suspended misses its heartbeats, and is then known by its birth, which its file holds.
 * On another machine or in another container, the heartbeat is all that can be seen.
 */
function isAlive(folder: string, name: string): boolean {
  const file = join(folder, name);
  const pid = parseInt(name.slice(PREFIX.length));
  const isHere = name === nameOf(pid);
  if (isHere && !isRunning(pid)) return false;
  // Read first: a heartbeat that empties the file for a moment also renews its time.
  const birth = isHere ? birthIn(file) : "";
  const touched = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Date.now() - touched <= ABANDONED_SECONDS * 1000 || (birth !== "" && birth === birthOf(pid));
}

function birthIn(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}
