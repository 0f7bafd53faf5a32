export const MIB = 1024 * 1024;

/** A fault that a new sync could mend. Any other error leaves the verdict unknown. */
export class Broken extends Error {
  /** Set if the fault is that this file differs from what its index says. */
  file?: URL;
}

/** The probe cannot tell, for the reason in the message. */
export class Unknown extends Error {}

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

/**
 * How a probe reads a mirror. A missing file is `undefined`.
 * It is handed in, so that loading the kinds loads no HTTP client and no decompressor.
 */
export interface Client {
  /** The top of the mirror. */
  readonly root: URL;
  /** Then asking for a file makes the mirror fetch all of it. */
  readonly isOnDemand: boolean;
  isOnSite(url: URL): boolean;
  /** Whether the mirror may lack this file on purpose. */
  mayLeaveOut(url: URL): boolean;
  head(url: URL): Promise<{ size: number | undefined } | undefined>;
  /** Reads about `limit` bytes at most, and only the start of a file that is announced as longer. */
  get(url: URL, options?: { limit?: number; algorithm?: string }): Promise<Download | undefined>;
  /** The first of these files that exists. */
  first(folder: URL, paths: readonly string[]): Promise<Download | undefined>;
  /** The start of a file, decompressed if need be, one character a byte. It may end in the middle of an entry. */
  unpack(file: Download): Promise<string>;
}

/** The URL of a path below a folder. The path may hold `%`, `#` or `:`. */
export function below(folder: URL, path: string): URL {
  const escaped = path.split("/").filter(Boolean).map(encodeURIComponent).join("/");
  return new URL(path.endsWith("/") && escaped !== "" ? `./${escaped}/` : `./${escaped}`, folder);
}
