import type { Loss } from "./loss";

/** What a mirror is doing, or how its last attempt ended. */
export type Activity =
  | "unknown"
  /** A sync is about to start. */
  | "preparing"
  | "syncing"
  | "succeeded"
  | "failed"
  /** An operator has stopped it. */
  | "paused"
  /** An operator has switched it off, so it isn't offered to other sites. */
  | "disabled";

/** What is known of one mirror, whichever program keeps it. Times are Unix seconds, and absent for "never". */
export interface MirrorState {
  readonly activity: Activity;
  readonly lastSuccess?: number;
  readonly lastStarted?: number;
  /** The end of the last attempt, successful or not. */
  readonly lastEnded?: number;
  /** Whether an attempt has failed since the last success. */
  readonly hasFailedSince: boolean;
  readonly nextRun?: number;
  /** As the job reported it, such as `9.00K`. It is text from outside. */
  readonly size?: string;
  /** What the shrink guard has found, until a sync passes it. */
  readonly loss?: Loss;
}

/** The states by mirror's name. */
export type MirrorStates = ReadonlyMap<string, MirrorState>;
