import { isObject } from "../../support/objects";
import type { Freshness } from "./freshness";

/** Below an on-demand mirror's folder. It has only times, since the paths would tell what users install. */
export const ON_DEMAND_STATUS = "_status";

/** When the upstream last answered, and last failed, in Unix seconds. */
export interface OnDemandStatus {
  readonly version: 1;
  readonly lastSuccess?: number | undefined;
  readonly lastFailure?: number | undefined;
}

export const isOnDemandStatus = (value: unknown): value is OnDemandStatus =>
  isObject(value) && value.version === 1;

/** A mirror that fetches on demand is never late. Its upstream is failing if the last fetch failed. */
export function onDemandFreshness(status: OnDemandStatus | undefined, now: number): Freshness {
  if (!status) return { state: "unavailable", running: false, limit: 0 };
  const { lastSuccess, lastFailure = 0 } = status;
  return {
    state: lastFailure > (lastSuccess ?? 0) ? "upstream-failing" : "on-demand",
    running: false,
    limit: 0,
    lastSuccess: lastSuccess === undefined ? undefined : Math.floor(lastSuccess),
    age: lastSuccess === undefined ? undefined : Math.max(0, Math.floor(now - lastSuccess)),
  };
}
