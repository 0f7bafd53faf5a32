import { bucketName } from "../../aws/base/names";
import { UserError } from "../../support/errors";
import { readObject } from "../../toolkit/engine/aws/clients";
import type { Access } from "../../toolkit/engine/aws/settings";
import { STATUS_KEY } from "../../mirror/hosts/layout";
import type { Stage } from "../../mirror/site/model";
import { type Freshness, freshness, type MirrorStates } from "../../mirror/status";
import { MAX_STATUS_AGE, parseTunasyncStatus } from "../../mirror/tunasync/status";

export interface MirrorsStatus {
  readonly mirrors: readonly (Freshness & { readonly name: string })[];
  /** Why every mirror's state is `unavailable`. */
  readonly statusUnavailable?: string;
}

/** Each mirror's freshness at `now`, in Unix seconds, by what the manager last published. */
export async function mirrorsStatus(
  stage: Stage,
  access: Access,
  now = Date.now() / 1000,
): Promise<MirrorsStatus> {
  const { states, fault } = await readPublished({ ...access, bucket: bucketName(stage, "packages") }, now);
  return {
    mirrors: stage.mirrors.map((mirror) => ({ name: mirror.name, ...freshness(mirror, states, now) })),
    statusUnavailable: fault,
  };
}

async function readPublished(
  bucket: Access & { bucket: string },
  now: number,
): Promise<{ states?: MirrorStates; fault?: string }> {
  try {
    const object = await readObject(bucket, STATUS_KEY);
    if (!object) return { fault: "the manager has published none." };
    if (object.modified && now - object.modified.getTime() / 1000 > MAX_STATUS_AGE)
      return { fault: `the manager has published none since ${object.modified.toISOString()}.` };
    const states = parseTunasyncStatus(object.text);
    return states ? { states } : { fault: `${STATUS_KEY} is not a list of jobs.` };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { fault: error.problems.map(({ message }) => message).join(" ") };
  }
}
