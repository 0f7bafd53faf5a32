import { bucketName } from "../../aws/base/names";
import { UserError } from "../../support/errors";
import { readObject } from "../../toolkit/engine/aws/clients";
import type { Access } from "../../toolkit/engine/aws/settings";
import { STATUS_KEY } from "../../mirror/hosts/layout";
import type { Stage } from "../../mirror/site/model";
import { MINUTE } from "../../support/units";
import { type Freshness, freshness, parseStatus, type Rows } from "../../mirror/status";

/** The manager publishes every minute. */
const SILENCE = 10 * MINUTE;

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
  const { rows, fault } = await published({ ...access, bucket: bucketName(stage, "packages") }, now);
  return {
    mirrors: stage.mirrors.map((mirror) => ({ name: mirror.name, ...freshness(mirror, rows, now) })),
    statusUnavailable: fault,
  };
}

async function published(
  bucket: Access & { bucket: string },
  now: number,
): Promise<{ rows?: Rows; fault?: string }> {
  try {
    const object = await readObject(bucket, STATUS_KEY);
    if (!object) return { fault: "the manager has published none." };
    if (object.modified && now - object.modified.getTime() / 1000 > SILENCE)
      return { fault: `the manager has published none since ${object.modified.toISOString()}.` };
    const rows = parseStatus(object.text);
    return rows ? { rows } : { fault: `${STATUS_KEY} is not a list of jobs.` };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { fault: error.problems.map(({ message }) => message).join(" ") };
  }
}
