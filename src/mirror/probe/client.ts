import { createHash } from "node:crypto";
import { unescape } from "node:querystring";
import { mayExclude } from "./exclusions";
import { Refused, Unknown } from "./findings";

export const MIB = 1024 * 1024;

const MAX_REQUESTS = 120;
const MAX_BYTES = 96 * MIB;
const MAX_REDIRECTS = 5;
const KEPT_BYTES = MIB;
/** No index is cached for longer. */
const INDEX_LIFETIME_SECONDS = 60;
const HEADERS = { "user-agent": "mirrorform-probe", "accept-encoding": "identity" };

export interface Download {
  /** After redirects. */
  readonly url: URL;
  /** The first bytes; the rest is hashed and dropped. */
  readonly start: Buffer;
  /** Whether `start` is all of the file. */
  readonly whole: boolean;
  readonly size: number | undefined;
  /** Only if the file was read to its end. */
  readonly digest: string | undefined;
}

/** A file's name, which may hold `%`, `#` or `:`, as a URL below a folder. */
export function below(folder: URL, path: string): URL {
  const escaped = path.split("/").filter(Boolean).map(encodeURIComponent).join("/");
  return new URL(path.endsWith("/") && escaped !== "" ? `./${escaped}/` : `./${escaped}`, folder);
}

function announcedSize({ headers }: Response): number | undefined {
  const length = headers.get("content-length");
  return length === null || headers.has("content-encoding") ? undefined : Number(length);
}

/** Fetches from one site within a budget. A missing file is `undefined`; any other refusal is `Refused`. */
export class Client {
  /** When the edge will have dropped each index that it answered from its cache. */
  cachedUntil = 0;
  private requests = 0;
  private bytes = 0;

  constructor(
    /** The top of the mirror. */
    readonly root: URL,
    private readonly signal: AbortSignal,
    private readonly exclusions: readonly string[] = [],
  ) {}

  /** Whether the mirror may lack this file on purpose. */
  mayLeaveOut({ pathname }: URL): boolean {
    const path = unescape(pathname.slice(this.root.pathname.length));
    return this.exclusions.some((pattern) => mayExclude(pattern, path));
  }

  isOnSite(url: URL): boolean {
    return url.origin === this.root.origin;
  }

  async head(url: URL): Promise<{ size: number | undefined } | undefined> {
    const response = await this.open(url, "HEAD");
    return response && { size: announcedSize(response) };
  }

  /** Reads about `limit` bytes at most, and only the start of a file that is announced as longer. */
  async get(url: URL, { limit = KEPT_BYTES, algorithm = "sha256" } = {}): Promise<Download | undefined> {
    const response = await this.open(url, "GET");
    if (!response) return undefined;
    const announced = announcedSize(response);
    const wanted = (announced ?? 0) > limit ? Math.min(limit, KEPT_BYTES) : limit;
    const hash = createHash(algorithm);
    const kept: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      if (size < KEPT_BYTES) kept.push(chunk);
      hash.update(chunk);
      size += chunk.length;
      this.bytes += chunk.length;
      if (this.bytes > MAX_BYTES) throw new Unknown(`Gave up after ${MAX_BYTES / MIB} MiB.`);
      if (size > wanted) break;
    }
    const ended = size <= wanted;
    return {
      url: new URL(response.url),
      start: Buffer.concat(kept),
      whole: size <= Math.min(wanted, KEPT_BYTES),
      size: ended ? size : announced,
      digest: ended ? hash.digest("hex") : undefined,
    };
  }

  /** The first of these files that exists. */
  async first(folder: URL, paths: readonly string[]): Promise<Download | undefined> {
    for (const path of paths) {
      const found = await this.get(below(folder, path));
      if (found) return found;
    }
    return undefined;
  }

  private async open(url: URL, method: string, redirects = 0): Promise<Response | undefined> {
    if (!this.isOnSite(url)) throw new Unknown(`Did not follow a link to ${url.origin}, another site.`);
    if (++this.requests > MAX_REQUESTS) throw new Unknown(`Gave up after ${MAX_REQUESTS} requests.`);
    const response = await fetch(url, { method, headers: HEADERS, redirect: "manual", signal: this.signal });
    this.noteAge(response.headers);
    if (response.status === 200) return response;

    await response.body?.cancel();
    if (response.status === 404) return undefined;
    const location = response.headers.get("location");
    if (location === null || response.status >= 400)
      throw new Refused(`${url.pathname} was answered with ${response.status}.`);
    if (redirects === MAX_REDIRECTS) throw new Refused(`${url.pathname} redirects too often.`);
    return this.open(new URL(location, url), method, redirects + 1);
  }

  private noteAge(headers: Headers): void {
    const lifetime = Number(/max-age=(\d+)/.exec(headers.get("cache-control") ?? "")?.[1]);
    const left = lifetime - Number(headers.get("age") ?? lifetime);
    if (lifetime <= INDEX_LIFETIME_SECONDS && left > 0 && left <= lifetime)
      this.cachedUntil = Math.max(this.cachedUntil, Date.now() + left * 1000);
  }
}
