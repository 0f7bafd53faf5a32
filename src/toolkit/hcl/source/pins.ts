import { dirname, relative, sep } from "node:path";
import type { UserError } from "../../../support/errors";
import { hints } from "../../../support/hints";
import { isObject } from "../../../support/objects";
import { LockFile } from "../../../support/sources/lock-file";
import { HASH_PATTERN } from "../../../support/sources/tree";
import type { InterfaceOutline } from "./changes";

const SECTION = "modules";
export const VERSION_PATTERN = /^v?\d[\w.+-]*$/;

/** The lock file's entry for one binding or app. */
export interface Pin extends InterfaceOutline {
  /** As asked for, with its ref but without credentials. */
  readonly source: string;
  readonly constraint?: string;
  readonly version?: string;
  readonly commit?: string;
  /** Of the whole repository or archive, since a module may call its neighbours. */
  readonly hash: string;
  /** The module's folder within that. */
  readonly folder: string;
}

/** Access to the lock file for one binding or app. */
export interface Pins {
  /** Its own entry. */
  readonly own?: Pin;
  /** Returns the pin of a source: the own entry, or else another for the same source. */
  readonly find: (source: string, constraint?: string) => Pin | undefined;
  readonly save: (pin: Pin | undefined) => void;
  readonly mismatch: (pin: Pin, hash: string) => UserError;
}

/** Returns the pins for the binding at `out`. */
export function openPins(lockFile: string, out: string): Pins {
  return pinsAt(lockFile, keyOfBinding(lockFile, out));
}

export function keyOfBinding(lockFile: string, out: string): string {
  return relative(dirname(lockFile), out).replaceAll(sep, "/");
}

export function pinnedKeys(lockFile: string): string[] {
  return [...readPins(new LockFile(lockFile)).keys()];
}

/** Returns the pins for the entry with that key. `howToUpdate` ends the advice on a changed source. */
export function pinsAt(lockFile: string, key: string, howToUpdate = hints().turnOn("update")): Pins {
  const lock = new LockFile(lockFile);
  const pins = readPins(lock);
  const own = pins.get(key);
  return {
    own,
    find: (source, constraint) =>
      [own, ...pins.values()].find((pin) => pin?.source === source && pin.constraint === constraint),
    save: (pin) => {
      lock.set(SECTION, key, pin);
    },
    mismatch: (pin, hash) =>
      lock.error(
        [SECTION, [...pins].find(([, other]) => other === pin)?.[0] ?? key, "hash"],
        `The content of ${pin.source} does not match its hash: it is ${hash}, and the lock file has ${pin.hash}.`,
        `Find out which of them changed. To accept the source as it is now, ${howToUpdate}.`,
        "not-pinned",
      ),
  };
}

function readPins(lock: LockFile): Map<string, Pin> {
  return lock.section<Pin>(SECTION, (entry) => {
    const isGit = String(entry.source).startsWith("git::");
    const valid = {
      source: isText(entry.source),
      commit: matches(entry.commit, /^[0-9a-f]{40}$/) || (!isGit && entry.commit === undefined),
      version: isGit ? entry.version === undefined : matches(entry.version, VERSION_PATTERN),
      hash: matches(entry.hash, HASH_PATTERN),
      folder: isText(entry.folder),
      inputs: isObject(entry.inputs) && Object.values(entry.inputs).every(isText),
      outputs: Array.isArray(entry.outputs) && entry.outputs.every(isText),
    };
    return Object.entries(valid).find(([, isValid]) => !isValid)?.[0];
  });
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}

function matches(value: unknown, pattern: RegExp): boolean {
  return isText(value) && pattern.test(value);
}
