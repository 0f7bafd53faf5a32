// Locks on folders, between processes.
import { mkdirSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type * as Lockfile from "proper-lockfile";
import { formatProblem, UserError } from "./errors";
import { readIfExists } from "./files";
import { ENDING_SIGNALS, interrupted } from "./signals";

const LOCK = ".mirrorform-lock";
const HOLDER = `${LOCK}-holder`;
/** A holder renews its lock every second. One that is killed, suspended or busy for 10 s can lose it. */
const TIMING = { update: 1000, stale: 10_000 };
const POLL_MS = 50;
const WARN_AFTER_MS = 30_000;

export interface Lock {
  /** False once another process has taken the lock. */
  isHeld(): boolean;
  release(): void;
}

interface LockOptions {
  /** Ends the wait. */
  readonly signal?: AbortSignal;
  /** Called when the lock can't be renewed, because it was taken or deleted. */
  readonly onLost?: () => void;
}

/** The folders that this process has locked. After a pause, the library would let it take one from itself. */
const held = new Set<string>();
let library: Promise<typeof Lockfile> | undefined;

export const isLockFile = (name: string): boolean => name.startsWith(LOCK);

/** Locks a folder, or names the live process that has it. It waits until that renews the lock, or the lock expires. */
export async function takeLock(
  path: string,
  { signal, onLost }: LockOptions = {},
): Promise<Lock | { readonly holder: string }> {
  const { lockSync } = await (library ??= loadLibrary());
  mkdirSync(path, { recursive: true });
  const folder = realpathSync(path);
  const lockfilePath = join(folder, LOCK);
  const renewedAt = (): number | undefined => statSync(lockfilePath, { throwIfNoEntry: false })?.mtimeMs;
  const firstSeen = renewedAt();
  while (!held.has(folder)) {
    try {
      return hold(folder, lockSync(folder, { ...TIMING, lockfilePath, onCompromised: () => onLost?.() }));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
    }
    if (signal?.aborted || renewedAt() !== firstSeen) break;
    await sleep(POLL_MS);
  }
  return { holder: readIfExists(join(folder, HOLDER)) ?? "unknown" };
}

function hold(folder: string, unlock: () => void): Lock {
  const file = join(folder, HOLDER);
  const self = `${process.pid} on ${hostname()}`;
  const isHeld = (): boolean => readIfExists(file) === self;
  try {
    writeFileSync(file, self);
  } catch (error) {
    unlock();
    throw error;
  }
  held.add(folder);
  return {
    isHeld,
    release() {
      held.delete(folder);
      // The library would remove the lock of the process that took it.
      if (!isHeld()) return;
      rmSync(file, { force: true });
      try {
        unlock();
      } catch {
        // It was lost already, or else it expires.
      }
    },
  };
}

/** Runs `work` as the only writer of a folder, when its turn comes. Fails if the lock was lost meanwhile. */
export async function withLock<T>(folder: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  let warnAt = Date.now() + WARN_AFTER_MS;
  let lock = await takeLock(folder, { signal });
  while ("holder" in lock) {
    if (signal?.aborted) throw interrupted();
    if (Date.now() > warnAt) {
      warnAt = Infinity;
      const message = `Waiting for process ${lock.holder}, which is using ${folder}.`;
      console.error(formatProblem({ message }, "warning"));
    }
    await sleep(POLL_MS);
    lock = await takeLock(folder, { signal });
  }
  try {
    const result = await work();
    if (lock.isHeld()) return result;
    throw new UserError("locked", {
      message: `This run lost its lock on ${folder}, so another may have written there too.`,
      fix: "Run it again.",
    });
  } finally {
    lock.release();
  }
}

/** Runs `work`, which must take only moments, while no other process does for this file. */
export async function withFileLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  const { lock } = await (library ??= loadLibrary());
  const retries = { retries: (2 * TIMING.stale) / POLL_MS, minTimeout: 2, maxTimeout: POLL_MS };
  const unlock = await lock(file, { ...TIMING, retries, realpath: false, onCompromised: () => undefined });
  try {
    return await work();
  } finally {
    await unlock();
  }
}

/**
 * Loading the library adds signal handlers, which release its locks and end the process if no other handler is left.
 * They must come first: after a caller's `process.once("SIGINT")`, they would end it without waiting for Terraform.
 */
async function loadLibrary(): Promise<typeof Lockfile> {
  const loaded = await import("proper-lockfile");
  for (const signal of ENDING_SIGNALS) {
    const [added] = process.rawListeners(signal).slice(-1) as (() => void)[];
    if (added) process.off(signal, added).prependListener(signal, added);
  }
  return loaded;
}
