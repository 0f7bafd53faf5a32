import { UserError } from "../../../support/errors";
import type { Io } from "../../plan/events";
import type { SynthesizedStack } from "../../terraform/manifest";
import { type Change, isLost, type StackPlan } from "../../plan/model";
import { ask, dynamodb, s3 } from "./clients";
import { type Access, accessTo, stateLocation } from "./settings";

/** Protection on databases and load balancers, which only an apply can lift. */
const OTHER_PROTECTIONS = ["deletion_protection", "enable_deletion_protection"];

/**
 * Removes what would make AWS refuse an approved plan's deletions: a bucket's objects and a table's protection.
 * It touches nothing that the plan keeps, and nothing at all if it can see that the plan would fail anyway.
 */
export async function emptyDataHolders(stack: SynthesizedStack, plan: StackPlan, io: Io): Promise<void> {
  const doomed = plan.resources.filter((change) => isLost(change) && change.type.startsWith("aws_"));
  if (doomed.length === 0) return;
  refuseProtected(doomed);

  const tell = (text: string): void =>
    io.onEvent?.({ type: "message", level: "info", stack: stack.name, text });
  const located = (change: Change): { name: string; access: Access } => ({
    name: nameOf(change),
    access: accessTo(stack, change),
  });
  const tables = doomed
    .filter(
      ({ type, before }) => type === "aws_dynamodb_table" && before?.deletion_protection_enabled === true,
    )
    .map(located);
  // With force_destroy the provider empties a bucket itself.
  const buckets = doomed
    .filter(({ type, before }) => type === "aws_s3_bucket" && before?.force_destroy !== true)
    .map(located);

  const state = stateLocation(stack);
  if (state.type === "s3" && buckets.some(({ name }) => name === state.bucket)) {
    throw new UserError("data-at-risk", {
      message: `${stack.name} would delete ${state.bucket}, the bucket that holds its own state.`,
      fix: "Move the state to another backend first.",
    });
  }

  for (const { name, access } of tables) {
    tell(`Lifting the deletion protection of the table ${name}.`);
    await ask(`lift the deletion protection of ${name}`, async () =>
      (await dynamodb(access)).updateTable(
        { TableName: name, DeletionProtectionEnabled: false },
        { abortSignal: io.signal },
      ),
    );
  }
  for (const { name, access } of buckets) {
    tell(`Emptying the bucket ${name}.`);
    await ask(`empty the bucket ${name}`, () => emptyBucket(name, access, io.signal));
  }
}

/**
 * Whether a change gives an empty bucket its first lifecycle rules, as when a first apply was cut short between the
 * two. A bucket that can't be listed may hold anything.
 */
export async function expiresNothing(stack: SynthesizedStack, change: Change, io: Io): Promise<boolean> {
  const { type, action, after } = change;
  const Bucket = after?.bucket;
  if (type !== "aws_s3_bucket_lifecycle_configuration" || action !== "create" || typeof Bucket !== "string")
    return false;
  try {
    const client = await s3(accessTo(stack, change));
    const { Versions = [], IsTruncated } = await client.listObjectVersions(
      { Bucket, MaxKeys: 1 },
      { abortSignal: io.signal },
    );
    return Versions.length === 0 && !IsTruncated;
  } catch {
    return false;
  }
}

function refuseProtected(doomed: readonly Change[]): void {
  const problems = doomed.flatMap(({ address, before }) =>
    OTHER_PROTECTIONS.filter((attribute) => before?.[attribute] === true).map((attribute) => ({
      message: `AWS won't delete ${address} while ${attribute} is set.`,
      fix: "Set it to false and apply that first.",
    })),
  );
  if (problems.length > 0) throw new UserError("in-use", problems);
}

function nameOf({ address, before }: Change): string {
  const name = before?.id ?? before?.bucket ?? before?.name;
  if (typeof name === "string") return name;
  throw new UserError("unsupported", {
    message: `Can't prepare ${address} for deletion, since its name is sensitive.`,
    fix: "Empty it, or lift its protection, by hand.",
  });
}

async function emptyBucket(Bucket: string, access: Access, abortSignal?: AbortSignal): Promise<void> {
  const client = await s3(access);
  // Always the first page: what is deleted leaves the list, and what is written meanwhile joins it.
  for (;;) {
    const { Versions = [], DeleteMarkers = [] } = await client.listObjectVersions(
      { Bucket },
      { abortSignal },
    );
    const Objects = [...Versions, ...DeleteMarkers]
      .slice(0, 1000)
      .map(({ Key, VersionId }) => ({ Key, VersionId }));
    if (Objects.length === 0) return;
    const { Errors = [] } = await client.deleteObjects(
      { Bucket, Delete: { Objects, Quiet: true } },
      { abortSignal },
    );
    const [kept] = Errors;
    if (kept)
      throw new UserError("aws-failed", {
        message: `Can't delete s3://${Bucket}/${kept.Key} (${kept.Code}: ${kept.Message}).`,
      });
  }
}
