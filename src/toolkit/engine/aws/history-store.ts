import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { writeAtomic } from "../../../support/files";
import { workFolder } from "../../../support/work-folder";
import type { Target } from "../target";
import { readObject, writeObject } from "./clients";
import { listObjects } from "./list";
import { type S3Location, stateLocation } from "./settings";

/** A folder of records, one a run, whose names sort by time. */
export interface HistoryStore {
  readonly backend?: S3Location;
  list(): Promise<string[]>;
  read(name: string): Promise<string | undefined>;
  /** False when the bucket doesn't exist yet. */
  write(name: string, text: string): Promise<boolean>;
}

export function historyStore({ stage, stacks, state, shared = [], leftOut = [] }: Target): HistoryStore {
  const folder = encodeURIComponent(stage).replaceAll(".", "%2E");
  const own = [...stacks, ...leftOut.map(({ stack }) => stack)].filter(({ name }) => !shared.includes(name));
  // By name, so that a new dependency between stacks doesn't move the history.
  const candidates = [...(state ? [state] : []), ...own.toSorted((a, b) => (a.name < b.name ? -1 : 1))];
  const backend = candidates.map(stateLocation).find((location) => location.type === "s3");
  if (backend) return inBucket(backend, posix.join(posix.dirname(backend.key), "history", folder, "/"));
  return onDisk(join(workFolder(), "history", folder));
}

function inBucket(backend: S3Location, Prefix: string): HistoryStore {
  return {
    backend,
    list: () => listObjects(backend, Prefix),
    read: async (name) => (await readObject(backend, Prefix + name))?.text,
    write: (name, text) => writeObject(backend, Prefix + name, text),
  };
}

function onDisk(folder: string): HistoryStore {
  return {
    list: () => Promise.resolve(existsSync(folder) ? readdirSync(folder) : []),
    read: (name) => Promise.resolve(readFileSync(join(folder, name), "utf8")),
    write(name, text) {
      writeAtomic(join(folder, name), text);
      return Promise.resolve(true);
    },
  };
}
