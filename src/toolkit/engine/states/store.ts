import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeAtomic } from "../../../support/files";
import type { SynthesizedStack } from "../../terraform/manifest";
import { ask, readObject, s3, writeObject } from "../aws/clients";
import { listObjects } from "../aws/list";
import { type S3Location, stateLocation } from "../aws/settings";
import { localStatePath } from "../workspace";

type Awaitable<T> = T | Promise<T>;

/** A folder of text files, in S3 or on disk. */
export interface Store {
  /** Unset on disk. */
  readonly bucket?: S3Location;
  /** Returns a file's path or `s3://` address. */
  addressOf(name: string): string;
  list(): Awaitable<string[]>;
  read(name: string): Awaitable<{ text: string; modified?: Date } | undefined>;
  /** Returns false when the bucket doesn't exist. */
  write(name: string, text: string): Awaitable<boolean>;
  remove(name: string): Awaitable<unknown>;
  rename(name: string, newName: string): Awaitable<void>;
}

/** Returns the objects under `prefix` as a store. Without one, those beside the location's key. */
export function bucketStore(bucket: S3Location, prefix = bucket.key.replace(/[^/]*$/, "")): Store {
  const store: Store = {
    bucket,
    addressOf: (name) => `s3://${bucket.bucket}/${prefix}${name}`,
    list: () => listObjects(bucket, prefix),
    read: (name) => readObject(bucket, prefix + name),
    write: (name, text) => writeObject(bucket, prefix + name, text),
    remove: (name) =>
      ask(`delete ${store.addressOf(name)}`, async () =>
        (await s3(bucket)).deleteObject({ Bucket: bucket.bucket, Key: prefix + name }),
      ),
    async rename(name, newName) {
      const stored = await store.read(name);
      if (stored && (await store.write(newName, stored.text))) await store.remove(name);
    },
  };
  return store;
}

export function diskStore(folder: string): Store {
  const at = (name: string): string => join(folder, name);
  return {
    addressOf: at,
    list: () => (existsSync(folder) ? readdirSync(folder) : []),
    read: (name) =>
      existsSync(at(name))
        ? { text: readFileSync(at(name), "utf8"), modified: statSync(at(name)).mtime }
        : undefined,
    write(name, text) {
      writeAtomic(at(name), text);
      return true;
    },
    remove: (name) => rmSync(at(name), { force: true }),
    rename: (name, newName) => renameSync(at(name), at(newName)),
  };
}

/** Returns the store that holds a stack's state, and its name there. Nothing when only Terraform can reach it. */
export function stateFileOf(stack: SynthesizedStack): { store: Store; name: string } | undefined {
  const location = stateLocation(stack);
  if (location.type === "elsewhere") return undefined;
  if (location.type === "s3")
    return { store: bucketStore(location), name: location.key.replace(/.*\//s, "") };
  const path = localStatePath(stack, location.path);
  return { store: diskStore(dirname(path)), name: basename(path) };
}
