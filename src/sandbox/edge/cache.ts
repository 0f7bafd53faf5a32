// One edge's cache, by CloudFront's rules for lifetimes and invalidations.
import type { CachePolicy } from "./deployment";
import type { Reply } from "./http";

export interface Cached {
  /** After the edge function. An invalidation must name this. */
  readonly uri: string;
  readonly reply: Reply & { readonly body: Buffer };
  readonly stored: number;
  readonly expires: number;
}

const MAX_BYTES = 256e6;
const ALWAYS = [200, 301, 302, 303];
const WITH_LIFETIME = [307, 308];
const ERRORS = [404, 414, 500, 501, 502, 503, 504];
const ERRORS_WITH_LIFETIME = [400, 403, 405, 412, 415];

/** For how many seconds CloudFront keeps an answer. `errorSeconds` is the distribution's minimum for this status. */
export function lifetimeOf({ status, headers }: Reply, policy: CachePolicy, errorSeconds = 10): number {
  const control = headers["cache-control"] ?? "";
  const [, given] = /s-maxage=(\d+)/.exec(control) ?? /max-age=(\d+)/.exec(control) ?? [];
  if (policy.max === 0) return 0;
  if (ERRORS.includes(status) || (ERRORS_WITH_LIFETIME.includes(status) && given))
    return Math.max(errorSeconds, Number(given ?? 0));
  if (!ALWAYS.includes(status) && !(WITH_LIFETIME.includes(status) && given)) return 0;
  // The policy's minimum overrides even no-store.
  if (/no-cache|no-store|private/.test(control)) return policy.min;
  return Math.min(policy.max, Math.max(policy.min, Number(given ?? policy.usual)));
}

export class EdgeCache {
  private readonly entries = new Map<string, Cached>();
  private bytes = 0;
  private invalidated = 0;

  /** An entry that has expired is still there, to be revalidated. */
  get(key: string): Cached | undefined {
    return this.entries.get(key);
  }

  put(key: string, uri: string, reply: Cached["reply"], seconds: number): void {
    this.drop(key);
    if (seconds === 0) return;
    this.entries.set(key, { uri, reply, stored: Date.now(), expires: Date.now() + seconds * 1000 });
    this.bytes += reply.body.length;
    for (const oldest of this.entries.keys()) {
      if (this.bytes <= MAX_BYTES) break;
      this.drop(oldest);
    }
  }

  /** Takes every invalidation so far, and applies the new ones. */
  invalidate(all: readonly (readonly string[])[]): void {
    for (const path of all.slice(this.invalidated).flat())
      for (const [key, { uri }] of this.entries)
        if (path.endsWith("*") ? uri.startsWith(path.slice(0, -1)) : uri === path) this.drop(key);
    this.invalidated = Math.max(this.invalidated, all.length);
  }

  private drop(key: string): void {
    this.bytes -= this.entries.get(key)?.reply.body.length ?? 0;
    this.entries.delete(key);
  }
}
