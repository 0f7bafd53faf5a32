import { UserError } from "../../../../src/support/errors";
import type { StackPlan, StagePlan } from "../../../../src/toolkit/plan/model";
import { emptyDataHolders } from "../../../../src/toolkit/engine/aws/data-holders";
import { recordRun } from "../../../../src/toolkit/engine/history/write";
import { dynamodb, s3, sts } from "../../../../src/toolkit/engine/aws/clients";
import { drift, history, locks, outputs, resources, unlock } from "../../../../src/toolkit/engine/inspect";
import { stacksStatus } from "../../../../src/toolkit/engine/inspect/status";
import { stackWith, useSandbox } from "../inspect/support";

useSandbox();
const access = { region: "us-east-1" };
const change = (type: string, action: string, before: object) => ({
  address: `${type}.a`,
  mode: "managed",
  type,
  action,
  before,
});
const planOf = (...changes: object[]) => ({ name: "dev-app", resources: changes }) as unknown as StackPlan;

async function table(TableName: string, DeletionProtectionEnabled = false) {
  await (
    await dynamodb(access)
  ).createTable({
    TableName,
    DeletionProtectionEnabled,
    BillingMode: "PAY_PER_REQUEST",
    KeySchema: [{ AttributeName: "LockID", KeyType: "HASH" }],
    AttributeDefinitions: [{ AttributeName: "LockID", AttributeType: "S" }],
  });
}

function stage(bucket: string) {
  const backend = { s3: { ...access, bucket, key: "site/app.tfstate", dynamodb_table: bucket } };
  const aws = [{ ...access, default_tags: [{ tags: { stack: bucket } }] }];
  return { stage: "dev", stacks: [stackWith("dev-app", { terraform: { backend }, provider: { aws } })] };
}

test("only what the plan deletes is emptied or unprotected, and nothing if the plan must fail", async () => {
  const client = await s3(access);
  for (const Bucket of ["doomed", "kept"]) {
    await client.createBucket({ Bucket });
    await client.putBucketVersioning({ Bucket, VersioningConfiguration: { Status: "Enabled" } });
    for (const Body of ["1", "2"]) await client.putObject({ Bucket, Key: "a & b", Body });
    await client.deleteObject({ Bucket, Key: "a & b" });
    await table(Bucket, true);
  }
  const left = async (name: string) => {
    const { Versions = [], DeleteMarkers = [] } = await client.listObjectVersions({ Bucket: name });
    const { Table } = await (await dynamodb(access)).describeTable({ TableName: name });
    return [Versions.length + DeleteMarkers.length, Table?.DeletionProtectionEnabled];
  };
  const changes = [
    change("aws_s3_bucket", "replace", { id: "doomed" }),
    change("aws_s3_bucket", "delete", { id: "already-gone" }),
    change("aws_s3_bucket", "forget", { id: "kept" }),
    change("aws_dynamodb_table", "delete", { id: "doomed", deletion_protection_enabled: true }),
    change("aws_dynamodb_table", "update", { id: "kept", deletion_protection_enabled: true }),
  ];
  const [stack] = stage("elsewhere").stacks;
  const database = change("aws_db_instance", "delete", { deletion_protection: true });
  await expect(emptyDataHolders(stack, planOf(...changes, database), {})).rejects.toThrow(
    "deletion_protection is set",
  );
  await expect(emptyDataHolders(stage("doomed").stacks[0], planOf(...changes), {})).rejects.toThrow(
    "its own state",
  );
  expect(await left("doomed")).toEqual([3, true]);

  await emptyDataHolders(stack, planOf(...changes), {});
  expect([await left("doomed"), await left("kept")]).toEqual([
    [0, false],
    [3, true],
  ]);
});

test("a role is assumed, and settings that only Terraform can evaluate are refused", async () => {
  const assume_role = [{ role_arn: "arn:aws:iam::123456789012:role/deployer", session_name: "ci" }];
  const { Arn } = await (await sts({ ...access, assume_role })).getCallerIdentity({});
  expect(Arn).toMatch(/assumed-role\/deployer\/ci$/);
  await expect(s3({ ...access, profile: "${var.profile}" })).rejects.toThrow("plain values");
});

test("a stage that was never deployed gets plain answers", async () => {
  const target = stage("never-made");
  expect((await stacksStatus(target)).stacks).toMatchObject([{ deployed: false, resources: 0, locks: [] }]);
  expect((await drift(target)).stacks).toMatchObject([{ result: "not-deployed" }]);
  expect(await resources(target)).toMatchObject({ resources: [], notDeployed: ["dev-app"] });
  expect((await outputs(target)).notDeployed).toEqual(["dev-app"]);
  expect((await history(target)).runs).toEqual([]);

  const onEvent = jest.fn();
  await recordRun(target, { operation: "apply", startedAt: new Date() }, { onEvent });
  expect(onEvent).toHaveBeenCalledWith(expect.objectContaining({ level: "warning" }));
});

test("the history keeps failures and refusals, newest first, and none of Terraform's words", async () => {
  const target = stage("runs");
  const client = await s3(access);
  await client.createBucket({ Bucket: "runs" });
  const plan = {
    stacks: [planOf(change("aws_vpc", "update", { password: "hunter22" }))],
  } as unknown as StagePlan;
  const stacks = [{ stack: "dev-app", result: "failed", reason: "bad hunter22" }] as const;
  const error = new UserError({ message: "terraform plan failed:\nbad hunter22" });
  await recordRun(target, { operation: "apply", startedAt: new Date(Date.now() - 61_000), plan, stacks });
  await recordRun(target, { operation: "destroy", startedAt: new Date(), plan, error });
  await client.putObject({ Bucket: "runs", Key: "site/history/dev/0.json", Body: '{"format":2}' });

  const found = await history(target);
  expect(found.runs).toMatchObject([
    { operation: "destroy", result: "refused", reason: "terraform plan failed" },
    {
      result: "failed",
      who: { arn: expect.stringMatching(/^arn:/) },
      stacks: [{ result: "failed", planned: { update: 1 } }],
    },
  ]);
  expect(found.runs[1].seconds).toBeGreaterThanOrEqual(61);
  expect(found.unreadable).toEqual(["0.json"]);
  expect(JSON.stringify(found)).not.toContain("hunter22");
  expect((await history(target, { limit: 1 })).runs).toHaveLength(1);
});

test("unlock releases both locks, only those that were approved, and lists what the state doesn't know", async () => {
  const target = stage("locked");
  const client = await s3(access);
  await table("locked");
  for (const Bucket of ["locked", "known", "orphan"]) await client.createBucket({ Bucket });
  for (const Bucket of ["known", "orphan"])
    await client.putBucketTagging({ Bucket, Tagging: { TagSet: [{ Key: "stack", Value: "locked" }] } });
  const known = {
    mode: "managed",
    type: "aws_s3_bucket",
    name: "a",
    instances: [{ attributes: { arn: "arn:aws:s3:::known" } }],
  };
  await client.putObject({
    Bucket: "locked",
    Key: "site/app.tfstate",
    Body: JSON.stringify({ version: 4, resources: [known] }),
  });
  const take = async (ID: string) => {
    const info = JSON.stringify({
      ID,
      Who: "ci@runner",
      Operation: "OperationTypeApply",
      Created: "2030-01-01T12:00:00.123456789Z",
    });
    await client.putObject({ Bucket: "locked", Key: "site/app.tfstate.tflock", Body: info });
    const Item = { LockID: { S: "locked/site/app.tfstate" }, Info: { S: info } };
    return Boolean(await (await dynamodb(access)).putItem({ TableName: "locked", Item }));
  };
  await take("first");

  await expect(unlock(target, { approve: () => Promise.resolve(false) })).rejects.toThrow("Not approved");
  await expect(unlock(target, { approve: () => take("second") })).rejects.toThrow(
    "Another run has taken the lock",
  );
  const holder = { id: "second", who: "ci@runner", operation: "apply", since: "2030-01-01T12:00:00.123Z" };
  expect(await locks(target)).toMatchObject([
    { kind: "dynamodb", ...holder },
    { kind: "s3", ...holder },
  ]);

  const result = await unlock(target, { approve: () => Promise.resolve(true) });
  expect(result).toMatchObject({
    orphans: [{ stack: "dev-app", arn: "arn:aws:s3:::orphan" }],
    unsearched: [],
  });
  expect(await locks(target)).toEqual([]);
  expect((await history(target)).runs.map((run) => run.result)).toEqual(["succeeded", "refused", "refused"]);
});
