import { randomUUID } from "node:crypto";
import { isObject } from "../../support/objects";
import { DAY, MINUTE } from "../../support/units";
import { isIdle, type Assessment } from "./assess";
import { type JsonStore, PRIVATE } from "./contract";

const FIRST_PAUSE = 30 * MINUTE;
const LONGEST_PAUSE = DAY;
const ANSWER_WITHIN = 15 * MINUTE;

/** Collects the manager's answer to the last request for a sync, or withdraws a request that got none. */
export async function collectAnswer(
  store: JsonStore,
  { notes: { broken } }: Assessment,
  now: number,
): Promise<void> {
  if (!broken?.pending) return;
  const { id, at } = broken.pending;
  const resultKey = `${PRIVATE.results}${id}.json`;
  const answer = await store.read(resultKey);
  if (answer) {
    const { outcome, reason } = isObject(answer.value) ? answer.value : {};
    const why = typeof reason === "string" ? reason : "The manager gave no reason.";
    broken.obstacle = outcome === "started" || outcome === "running" ? undefined : why;
    await store.remove(resultKey);
  } else if (now - at >= ANSWER_WITHIN) {
    broken.obstacle = "The manager did not answer.";
    await store.remove(`${PRIVATE.requests}${id}.json`);
  } else return;
  broken.pending = undefined;
}

/** Asks for a sync of a broken mirror, ever more seldom: the fault may be the upstream's. */
export async function askForSync(store: JsonStore, assessment: Assessment, now: number): Promise<void> {
  const { broken } = assessment.notes;
  if (!broken || broken.pending || now < broken.nextRepair || !isIdle(assessment)) return;
  // The last sync may have mended it. Only a probe can tell.
  if ((assessment.fresh.lastSuccess ?? 0) > (assessment.notes.probed?.at ?? 0)) return;

  const id = randomUUID();
  await store.write(`${PRIVATE.requests}${id}.json`, { mirror: assessment.mirror.name });
  broken.pending = { id, at: now };
  broken.nextRepair = now + Math.min(FIRST_PAUSE * 2 ** broken.repairs, LONGEST_PAUSE);
  broken.repairs += 1;
}
