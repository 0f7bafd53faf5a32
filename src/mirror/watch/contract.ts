import type { Mirror } from "../site/model";
import type { MirrorzSite } from "../status";

/** Each is published on every run with the dimensions `Site` and `Stage`, whatever the number of mirrors. */
export const WATCH_METRICS = {
  /** Those that are stale, missing from the status, or overdue with their first sync. */
  staleMirrors: "StaleMirrors",
  /** Those that fail their probe, or have a loss of data that nobody has accepted. */
  brokenMirrors: "BrokenMirrors",
  /** Seconds since the manager last published a readable status. */
  statusAge: "StatusAge",
  /** The highest age of a mirror over the age that it may have. Above 1 is stale. */
  worstAgeRatio: "WorstAgeRatio",
} as const;

/** In the package bucket. */
export const PUBLISHED = { mirrorz: "mirrorz.json", images: "static/images.json" } as const;

/** In the configuration bucket. The last two are prefixes, which keep the watcher to its own requests. */
export const PRIVATE = {
  mirrors: "watcher/mirrors.json",
  memory: "watcher/memory.json",
  requests: "requests/watch-",
  results: "results/watch-",
} as const;

/** An entry of `PRIVATE.mirrors`. */
export type Watched = Pick<Mirror, "name" | "every" | "kind" | "path" | "releases" | "probe" | "store"> &
  Partial<Pick<Mirror, "description" | "upstream">> & { readonly exclusions?: readonly string[] };

/** JSON documents by key, such as a bucket's. */
export interface JsonStore {
  /** `undefined` if there is no such document; its `value` is `undefined` if it isn't JSON. `modified` is in Unix seconds. */
  read(key: string): Promise<{ value: unknown; modified: number } | undefined>;
  write(key: string, value: unknown, cacheControl?: string): Promise<void>;
  remove(key: string): Promise<void>;
}

/** The watcher's `settings.json`. */
export interface WatchSettings {
  readonly site: Omit<MirrorzSite, "url">;
  readonly stage: string;
  readonly packageBucket: string;
  readonly configBucket: string;
  readonly statusKey: string;
  readonly namespace: string;
  /** The most mirrors that one run fetches from. */
  readonly visitsPerRun: number;
}
