// The right to fetch for one record. It lives in the record, so that of many processes exactly one gets it.
import { randomUUID } from "node:crypto";
import { SECONDS } from "../limits";
import { type PathRecord, type StoredRecord, swapRecord } from "../store/record";
import type { Store } from "../store/store";

const RENEWALS_PER_LEASE = 4;

/**
 * Runs `work`, and writes the record that it gives. Gives nothing if another process took the record first, or took it
 * over meanwhile. A process that dies changes nothing: its lease runs out, and the record is as it was.
 */
export async function withLease(
  store: Store,
  { key, tag, record }: StoredRecord,
  work: (id: string) => Promise<PathRecord>,
): Promise<StoredRecord | undefined> {
  const [id, since] = [randomUUID(), Date.now()];
  const renew = (from: StoredRecord): Promise<StoredRecord | undefined> =>
    swapRecord(store, from, { ...record, lease: { id, since, until: Date.now() + SECONDS.lease * 1000 } });
  let held = renew({ key, tag, record });
  if (!(await held)) return undefined;

  const timer = setInterval(
    () => void (held = held.then((last) => last && renew(last).catch(() => last))),
    (SECONDS.lease * 1000) / RENEWALS_PER_LEASE,
  );
  const release = async (next: PathRecord): Promise<StoredRecord | undefined> => {
    clearInterval(timer);
    const last = await held;
    return last && swapRecord(store, last, { ...next, lease: undefined });
  };
  return work(id).then(release, async (error: unknown) => {
    await release(record);
    throw error;
  });
}
