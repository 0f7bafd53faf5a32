import { randomUUID } from "node:crypto";
import { DAY, MINUTE } from "../../../support/units";
import { atRest, type Subject } from "./assess";
import type { Bucket } from "./bucket";
import { PRIVATE } from "./contract";

const FIRST_PAUSE = 30 * MINUTE;
const LONGEST_PAUSE = DAY;
const ANSWER_WITHIN = 15 * MINUTE;

/** Collects the manager's answer to the last request for a sync, or withdraws a request that got none. */
export async function collectAnswer(
  bucket: Bucket,
  { notes: { broken } }: Subject,
  now: number,
): Promise<void> {
  if (!broken?.pending) return;
  const { id, at } = broken.pending;
  const resultKey = `${PRIVATE.results}${id}.json`;
  const answer = await bucket.read(resultKey);
  if (answer) {
    const { outcome, reason } = (answer.value ?? {}) as { outcome?: unknown; reason?: unknown };
    const why = typeof reason === "string" ? reason : "The manager gave no reason.";
    broken.obstacle = outcome === "started" || outcome === "running" ? undefined : why;
    await bucket.remove(resultKey);
  } else if (now - at >= ANSWER_WITHIN) {
    broken.obstacle = "The manager did not answer.";
    await bucket.remove(`${PRIVATE.requests}${id}.json`);
  } else return;
  broken.pending = undefined;
}

/** Asks for a sync of a broken mirror, ever more seldom: the fault may be the upstream's. */
export async function askForSync(bucket: Bucket, subject: Subject, now: number): Promise<void> {
  const { broken } = subject.notes;
  if (!broken || broken.pending || now < broken.nextRepair || !atRest(subject)) return;
  // The last sync may have mended it. Only a probe can tell.
  if ((subject.fresh.lastSuccess ?? 0) > (subject.notes.probed?.at ?? 0)) return;

  const id = randomUUID();
  await bucket.write(`${PRIVATE.requests}${id}.json`, { mirror: subject.mirror.name });
  broken.pending = { id, at: now };
  broken.nextRepair = now + Math.min(FIRST_PAUSE * 2 ** broken.repairs, LONGEST_PAUSE);
  broken.repairs += 1;
}
