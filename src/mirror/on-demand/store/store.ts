// What an on-demand mirror asks of S3, or of a folder in its place.
import type { Readable } from "node:stream";

/** Content that can be read more than once. Digests are hexadecimal. */
export interface Body {
  readonly size: number;
  readonly sha256: string;
  readonly md5: string;
  read(): Readable;
}

/** What a blob is served as. */
export interface Served {
  readonly type: string;
  readonly encoding?: "gzip" | undefined;
}

export interface OpenBlob extends Served {
  /** Of the whole blob. */
  readonly size: number;
  readonly md5: string;
  /** The caller reads it to its end, or destroys it. */
  readonly stream: Readable;
}

/** Every write is all or nothing. */
export interface Store {
  /** A small object, and the tag of this version of it. */
  read(key: string): Promise<{ bytes: Buffer; tag: string } | undefined>;
  write(key: string, bytes: Buffer): Promise<void>;
  /** Writes only over the version with this tag or, with none, where there is nothing. Gives the new tag if it did. */
  swap(key: string, bytes: Buffer, tag: string | undefined): Promise<string | undefined>;
  openBlob(key: string): Promise<OpenBlob | undefined>;
  writeBlob(key: string, body: Body, served: Served): Promise<void>;
  remove(key: string): Promise<void>;
  /** The objects whose keys start so. `stamp` changes when one does. */
  list(prefix: string): Promise<{ key: string; stamp: string }[]>;
}

/** A blob's name is its content's, so it can be cached for good. */
export const BLOB_CACHE_CONTROL = "public, max-age=31536000, immutable";
