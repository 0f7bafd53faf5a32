import type { SynthesizedStack } from "../../terraform/manifest";
import { ask, dynamodb, s3 } from "../aws/clients";
import { type S3Location, stateLocation } from "../aws/settings";

/** A state stack's own backend, and which parts of it exist. */
export interface Backend {
  readonly location: S3Location;
  readonly hasBucket: boolean;
  readonly hasTable: boolean;
  /** Whether all of it is there, the stack's state included. */
  readonly isReady: boolean;
}

export async function inspectBackend(stack: SynthesizedStack): Promise<Backend | undefined> {
  const location = stateLocation(stack);
  return location.type === "s3" ? inspectLocation(location) : undefined;
}

export async function inspectLocation(location: S3Location): Promise<Backend> {
  const { bucket: Bucket, key: Key, dynamodb_table: TableName } = location;
  const exists = async (what: string, request: () => Promise<unknown>): Promise<boolean> =>
    (await ask(`look up ${what}`, request)) !== undefined;

  const client = await s3(location);
  const [hasBucket, hasTable] = await Promise.all([
    exists(`the bucket ${Bucket}`, () => client.headBucket({ Bucket })),
    TableName !== undefined &&
      exists(`the table ${TableName}`, async () => (await dynamodb(location)).describeTable({ TableName })),
  ]);
  const hasState = hasBucket && (await exists(Key, () => client.headObject({ Bucket, Key })));
  return { location, hasBucket, hasTable, isReady: hasState && (hasTable || TableName === undefined) };
}

/** Whether the stack's state belongs in a bucket that has yet to be created. */
export function awaitsBucket(stack: SynthesizedStack, backend: Backend | undefined): boolean {
  if (!backend || backend.hasBucket) return false;
  const location = stateLocation(stack);
  return location.type === "s3" && location.bucket === backend.location.bucket;
}

/** Removes a state's checksum from the lock table. Terraform refuses to go on when only the checksum is left. */
export async function forgetChecksum(location: S3Location): Promise<void> {
  const Key = { LockID: { S: `${location.bucket}/${location.key}-md5` } };
  await ask("remove the checksum of the lost state", async () =>
    (await dynamodb(location)).deleteItem({ TableName: location.dynamodb_table, Key }),
  );
}
