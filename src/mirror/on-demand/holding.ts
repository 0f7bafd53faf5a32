// What the store holds for a request, and the wait for more. The front and the filler judge it alike.
import { setTimeout as sleep } from "node:timers/promises";
import type { Part } from "../kinds/common/protocol";
import { SECONDS } from "./limits";
import { signedBy, type Wanted } from "./route";
import type { OnDemandMirror } from "./settings";
import { recordKey } from "./store/keys";
import { type Failure, isLeased, type Kept, readRecord, slot, type StoredRecord } from "./store/record";
import type { Store } from "./store/store";

const FIRST_POLL_MS = 10;
const LONGEST_POLL_MS = 500;

export interface Holding extends StoredRecord {
  /** `null` if the upstream is known to lack it. */
  readonly file: Kept | null | undefined;
  /** Whether it may be served without asking the upstream. */
  readonly isFresh: boolean;
  /** Set if the record is that of the index that vouches for the file. */
  readonly part?: Part;
  /** What a fetch for it would name in the record's `attempt`. */
  readonly subject: string;
}

function asPart(stored: StoredRecord, { path }: Wanted): Holding | undefined {
  const { parts, files, replaced, isMissing } = stored.record;
  if (isMissing) return undefined;
  const part = parts?.find((each) => each.path === path || each.hashPath === path);
  const file = part
    ? files?.[slot(part.path)]
    : replaced?.findLast(({ paths }) => paths.includes(path))?.file;
  if (!part && !file) return undefined;
  return { ...stored, file, isFresh: Boolean(file), part, subject: part?.path ?? path };
}

function asOwn(mirror: OnDemandMirror, stored: StoredRecord, { path, group, changes }: Wanted): Holding {
  const { files, isMissing, checked = 0 } = stored.record;
  const lifetime = mirror.refresh + (signedBy(path, group) ? SECONDS.signatureGrace : 0);
  const file = isMissing ? null : files?.[slot(path)];
  const isFresh = file !== undefined && !isMissing && (!changes || Date.now() - checked < lifetime * 1000);
  return { ...stored, file, isFresh, subject: group[0] };
}

/** Judges a record that a fetch for `wanted` has just written. */
export function holdingIn(mirror: OnDemandMirror, stored: StoredRecord, wanted: Wanted): Holding {
  return (stored.record.path !== wanted.group[0] && asPart(stored, wanted)) || asOwn(mirror, stored, wanted);
}

export async function findHolding(store: Store, mirror: OnDemandMirror, wanted: Wanted): Promise<Holding> {
  const read = (path: string): Promise<StoredRecord> => readRecord(store, recordKey(mirror.name, path), path);
  for (const index of wanted.partOf ?? []) {
    const found = asPart(await read(index), wanted);
    if (found) return found;
  }
  return asOwn(mirror, await read(wanted.group[0]), wanted);
}

export function lastFailure({ record: { attempt }, subject }: Holding): Failure | undefined {
  return attempt?.path === subject ? attempt.failure : undefined;
}

/**
 * Whether there is nothing more to wait for. `seen` is the record's last attempt when the wait began: all who wait for
 * one fetch share its outcome, and do not each repeat a failure.
 */
export function isSettled(holding: Holding, seen: string | undefined): boolean {
  const { attempt } = holding.record;
  if (holding.isFresh || (attempt?.path === holding.subject && attempt.id !== seen)) return true;
  const { at = 0, retryAt = 0 } = lastFailure(holding) ?? {};
  return Date.now() < Math.max(retryAt, holding.file ? at + SECONDS.pause * 1000 : 0);
}

export interface Waiting {
  readonly find: () => Promise<Holding>;
  /** Starts a fetch, unless another has. Gives the holding if it has seen the fetch to its end. */
  readonly fetch: (seen: string | undefined) => Promise<Holding | undefined>;
  /** As of `Date.now()`. */
  readonly deadline: number;
}

/** Waits until one fetch for the request has ended, whoever makes it. Gives nothing if that takes too long. */
export async function settle(
  first: Holding,
  { find, fetch, deadline }: Waiting,
): Promise<Holding | undefined> {
  const seen = first.record.attempt?.id;
  let holding = first;
  for (let pause = FIRST_POLL_MS; !isSettled(holding, seen); pause = Math.min(2 * pause, LONGEST_POLL_MS)) {
    if (Date.now() >= deadline) return undefined;
    const fetched = isLeased(holding.record) ? undefined : await fetch(seen);
    if (!fetched) await sleep(pause);
    holding = fetched ?? (await find());
  }
  return holding;
}
