import type { Mirror } from "../site/model";
import type { MirrorzSite } from "../status";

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
  Partial<Pick<Mirror, "description" | "upstream" | "only" | "maxContentAge">> & {
    readonly exclusions?: readonly string[];
  };

/** JSON documents by key, such as a bucket's. */
export interface JsonStore {
  /** `undefined` if there is no such document; its `value` is `undefined` if it isn't JSON. `modified` is in Unix seconds. */
  read(key: string): Promise<{ value: unknown; modified: number } | undefined>;
  write(key: string, value: unknown, cacheControl?: string): Promise<unknown>;
  remove(key: string): Promise<unknown>;
}

export interface WatchSettings {
  readonly site: Omit<MirrorzSite, "url">;
  readonly stage: string;
  /** The most mirrors that one run fetches from. */
  readonly visitsPerRun: number;
}
