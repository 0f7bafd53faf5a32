import { tryParseJson } from "../../../support/try-json";
import type { SynthesizedStack } from "../../terraform/manifest";
import { ask, dynamodb } from "../aws/clients";
import type { S3Location } from "../aws/settings";
import { stateFileOf, type Store } from "./store";
import { stacksOf, type Target } from "../target";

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

/** An item or a file that Terraform may keep a lock in. */
interface LockSlot {
  readonly kind: Lock["kind"];
  read(): Promise<string | undefined>;
  remove(info: string): unknown;
}

export interface HeldLock {
  readonly lock: Lock;
  /** False, with nothing removed, when another run has taken the lock since it was read. */
  release(): Promise<boolean>;
}

/** Returns the locks that are held on the stage's states. */
export async function locks(target: Target): Promise<Lock[]> {
  return (await Promise.all(stacksOf(target).map(locksOn))).flat().map(({ lock }) => lock);
}

export async function locksOn(stack: SynthesizedStack): Promise<HeldLock[]> {
  const look = async (slot: LockSlot): Promise<HeldLock[]> => {
    const info = await slot.read();
    if (info === undefined) return [];
    const release = async (): Promise<boolean> => {
      const now = await slot.read();
      if (now === info) await slot.remove(info);
      return now === info || now === undefined;
    };
    return [{ lock: { stack: stack.name, kind: slot.kind, ...holder(info) }, release }];
  };
  return (await Promise.all(slotsOf(stack).map(look))).flat();
}

function slotsOf(stack: SynthesizedStack): LockSlot[] {
  const file = stateFileOf(stack);
  if (!file) return [];
  const { store, name } = file;
  const { bucket } = store;
  if (!bucket) return [inStore("local", store, `.${name}.lock.info`)];
  const table = bucket.dynamodb_table;
  return [...(table ? [inTable(bucket, table)] : []), inStore("s3", store, `${name}.tflock`)];
}

function inStore(kind: Lock["kind"], store: Store, name: string): LockSlot {
  return { kind, read: async () => (await store.read(name))?.text, remove: () => store.remove(name) };
}

function inTable(backend: S3Location, TableName: string): LockSlot {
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

function holder(info: string): Omit<Lock, "stack" | "kind"> {
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  // A damaged lock blocks Terraform all the same, so it must be shown and released.
  const { ID, Who, Operation, Created } = (tryParseJson(info) ?? {}) as Record<string, unknown>;
  const time = Date.parse(text(Created) ?? "");
  return {
    id: text(ID),
    who: text(Who),
    operation: text(Operation)?.replace("OperationType", "").toLowerCase(),
    since: Number.isNaN(time) ? undefined : new Date(time).toISOString(),
  };
}
