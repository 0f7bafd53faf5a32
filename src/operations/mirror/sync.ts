import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import * as z from "zod";
import { bucketName } from "../../aws/base/names";
import { UserError } from "../../support/errors";
import type { Io } from "../../toolkit/plan/events";
import { ask, readObject, s3 } from "../../toolkit/engine/aws/clients";
import type { Access } from "../../toolkit/engine/aws/settings";
import { MAILBOX } from "../../mirror/hosts/layout";
import type { Stage } from "../../mirror/site/model";

const POLL_MILLISECONDS = 1000;

const treeSize = z.object({ files: z.number(), bytes: z.number() });
const result = z.object({
  mirror: z.string(),
  outcome: z.enum(["started", "running", "refused"]),
  reason: z.string().optional(),
  /** The loss that the guard had reported, and that the request accepted. */
  accepted: z.object({ before: treeSize, after: treeSize, prevented: z.boolean() }).optional(),
});
export type SyncResult = z.output<typeof result>;

export interface SyncOptions extends Io {
  /** Also resumes a paused or disabled job, and ignores the worker's limit on concurrent syncs. */
  readonly force?: boolean;
  /** Accepts the loss that the mirror's guard has reported, and no other. */
  readonly allowDataLoss?: boolean;
  /** How long to wait for the answer. Without it, two minutes. */
  readonly seconds?: number;
}

/** Asks the manager to sync a mirror now. Nothing outside the VPC reaches it, so request and answer pass through S3. */
export async function syncMirror(
  stage: Stage,
  access: Access,
  mirror: string,
  { force = false, allowDataLoss, seconds = 120, onEvent, signal }: SyncOptions = {},
): Promise<SyncResult> {
  const Bucket = bucketName(stage, "config");
  const file = `${randomUUID()}.json`;
  const [request, answer] = [MAILBOX.requests + file, MAILBOX.results + file];
  const client = await s3(access);
  const read = (key: string): ReturnType<typeof readObject> => readObject({ ...access, bucket: Bucket }, key);

  const Body = JSON.stringify({ mirror, force, allowDataLoss });
  if (!(await ask(`write to s3://${Bucket}`, () => client.putObject({ Bucket, Key: request, Body }))))
    throw new UserError("not-deployed", {
      message: `${stage.name} is not deployed.`,
      fix: "Run mirrorform apply.",
    });
  onEvent?.({ type: "message", level: "info", text: "Waiting for the manager, which looks every 15 s." });

  const deadline = Date.now() + seconds * 1000;
  while (Date.now() < deadline && !signal?.aborted) {
    await setTimeout(POLL_MILLISECONDS);
    const found = await read(answer);
    if (!found) continue;
    // The manager clears old results too, so a failure here must not hide the answer.
    await client.deleteObject({ Bucket, Key: answer }).catch(() => undefined);
    return parseResult(found.text);
  }

  const waiting = await read(request);
  if (waiting) await ask("withdraw the request", () => client.deleteObject({ Bucket, Key: request }));
  const fate = waiting ? "The request is withdrawn." : "It took the request, so the sync may have started.";
  const [code, what] = signal?.aborted
    ? (["interrupted", "The run was interrupted before the manager answered"] as const)
    : (["timed-out", `The manager did not answer within ${seconds} s`] as const);
  throw new UserError(code, {
    message: `${what}. ${fate}`,
    fix: "See mirrorform status, and the manager's log group.",
  });
}

function parseResult(text: string): SyncResult {
  try {
    return result.parse(JSON.parse(text));
  } catch {
    throw new UserError("sync-failed", {
      message: "The manager's answer makes no sense.",
      fix: "Run mirrorform apply.",
    });
  }
}
