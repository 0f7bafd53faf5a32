import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { SynthesizedStack } from "../terraform/manifest";
import { ask, dynamodb, readObject, s3 } from "./aws/clients";
import { type S3Location, stateLocation } from "./aws/settings";
import { stacksOf, type Target } from "./target";
import { localStatePath } from "./workspace";

export interface Lock {
  readonly stack: string;
  /** A DynamoDB item, a `.tflock` object, or the note beside a local state. */
  readonly kind: "dynamodb" | "s3" | "local";
  /** The rest is what the holder wrote, and is missing from a damaged lock. */
  readonly id?: string;
  readonly who?: string;
  readonly operation?: string;
  /** ISO 8601. */
  readonly since?: string;
}

/** Where a lock may be. */
interface Place {
  readonly kind: Lock["kind"];
  read(): Promise<string | undefined>;
  remove(info: string): Promise<unknown>;
}

export interface HeldLock {
  readonly lock: Lock;
  /** False, with nothing removed, when another run has taken the lock since it was read. */
  release(): Promise<boolean>;
}

/** The locks that are held on the stage's states. */
export async function locks(target: Target): Promise<Lock[]> {
  return (await Promise.all(stacksOf(target).map(locksOn))).flat().map(({ lock }) => lock);
}

export async function locksOn(stack: SynthesizedStack): Promise<HeldLock[]> {
  const look = async (place: Place): Promise<HeldLock[]> => {
    const info = await place.read();
    if (info === undefined) return [];
    const release = async (): Promise<boolean> => {
      const now = await place.read();
      if (now === info) await place.remove(info);
      return now === info || now === undefined;
    };
    return [{ lock: { stack: stack.name, kind: place.kind, ...holder(info) }, release }];
  };
  return (await Promise.all(placesOf(stack).map(look))).flat();
}

function placesOf(stack: SynthesizedStack): Place[] {
  const location = stateLocation(stack);
  if (location.type === "elsewhere") return [];
  if (location.type === "local") return [onDisk(localStatePath(stack, location.path))];
  return [
    ...(location.dynamodb_table ? [inTable(location, location.dynamodb_table)] : []),
    inBucket(location),
  ];
}

function inTable(backend: S3Location, TableName: string): Place {
  const item = { TableName, Key: { LockID: { S: `${backend.bucket}/${backend.key}` } } };
  return {
    kind: "dynamodb",
    read: () =>
      ask(`read the lock table ${TableName}`, async () => {
        const { Item } = await (await dynamodb(backend)).getItem({ ...item, ConsistentRead: true });
        return Item && (Item.Info?.S ?? "");
      }),
    remove: (info) =>
      ask(`release the lock in ${TableName}`, async () =>
        (await dynamodb(backend)).deleteItem({
          ...item,
          ConditionExpression: "attribute_not_exists(Info) OR Info = :seen",
          ExpressionAttributeValues: { ":seen": { S: info } },
        }),
      ),
  };
}

function inBucket(backend: S3Location): Place {
  const Key = `${backend.key}.tflock`;
  return {
    kind: "s3",
    read: async () => (await readObject(backend, Key))?.text,
    remove: () =>
      ask(`delete ${Key}`, async () => (await s3(backend)).deleteObject({ Bucket: backend.bucket, Key })),
  };
}

function onDisk(state: string): Place {
  const file = join(dirname(state), `.${basename(state)}.lock.info`);
  return {
    kind: "local",
    read: () => Promise.resolve(existsSync(file) ? readFileSync(file, "utf8") : undefined),
    remove: () => Promise.resolve(rmSync(file, { force: true })),
  };
}

function holder(info: string): Omit<Lock, "stack" | "kind"> {
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  try {
    const { ID, Who, Operation, Created } = JSON.parse(info) as Record<string, unknown>;
    const time = Date.parse(text(Created) ?? "");
    return {
      id: text(ID),
      who: text(Who),
      operation: text(Operation)?.replace("OperationType", "").toLowerCase(),
      since: Number.isNaN(time) ? undefined : new Date(time).toISOString(),
    };
  } catch {
    return {}; // It blocks Terraform all the same, so it must be shown and released.
  }
}
