import type { Loss } from "./loss";
import type { MirrorState, MirrorStates } from "./state";

const HOUR = 3600;
const ORDINARY_SYNC = 2 * HOUR;
const LONG_SYNC = 24 * HOUR;

/** The verdict on a mirror. Where several apply, the last in this list counts. */
export type FreshnessState =
  | "fresh"
  /** The last attempt failed, but the last success is recent enough. */
  | "failed"
  | "syncing"
  /** The last success is older than the schedule allows, whatever the job is doing now. */
  | "stale"
  /** No sync has succeeded yet. */
  | "never"
  /** An operator has stopped or disabled the job. */
  | "paused"
  /** The status doesn't list the mirror. */
  | "missing"
  /** There is no status. */
  | "unavailable"
  /** It fetches what is asked for, and so is never late. */
  | "on-demand"
  /** On demand, and the last fetch failed. What is kept is still served. */
  | "upstream-failing";

/** Times are Unix seconds, and spans are seconds. */
export interface Freshness {
  readonly state: FreshnessState;
  /** Whether a sync is under way, as it may be for a mirror that is `stale` or `never`. */
  readonly running: boolean;
  readonly lastSuccess?: number;
  /** Of the last success. */
  readonly age?: number;
  /** The age past which the mirror is stale. */
  readonly limit: number;
  readonly nextRun?: number;
  readonly size?: string;
  readonly loss?: Loss;
}

/** How up to date a mirror is at `now`, in Unix seconds, by its own schedule. */
export function freshness(
  mirror: { readonly name: string; readonly every: number },
  states: MirrorStates | undefined,
  now: number,
): Freshness {
  // One run may fail without harm.
  const usual = 2 * mirror.every + ORDINARY_SYNC;
  const known = states?.get(mirror.name);
  if (!known) return { state: states ? "missing" : "unavailable", running: false, limit: usual };

  const { activity, lastSuccess, size, loss } = known;
  const running = activity === "syncing" || activity === "preparing";
  const paused = activity === "paused" || activity === "disabled";
  const limit = running && beganInTime(known, usual) ? usual + LONG_SYNC : usual;
  const age = lastSuccess === undefined ? undefined : Math.max(0, Math.floor(now - lastSuccess));
  const facts = {
    running,
    lastSuccess,
    age,
    limit,
    size,
    loss,
    nextRun: running || paused ? undefined : known.nextRun,
  };

  if (paused) return { state: "paused", ...facts };
  if (age === undefined) return { state: "never", ...facts };
  if (age > limit) return { state: "stale", ...facts };
  if (running) return { state: "syncing", ...facts };
  return { state: activity === "failed" ? "failed" : "fresh", ...facts };
}

/** A retry or a late start earns no extra time, or a failing mirror would look healthy during each attempt. */
function beganInTime(
  { lastSuccess = 0, lastStarted = 0, hasFailedSince }: MirrorState,
  usual: number,
): boolean {
  return !hasFailedSince && lastStarted - lastSuccess <= usual;
}
