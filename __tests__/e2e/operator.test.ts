// Freshness, sync and purge against the emulator's S3 and CloudFront.
import { readFileSync } from "node:fs";
import { bucketName } from "../../src/aws/base/names";
import { cloudFront, s3 } from "../../src/toolkit/engine/aws/clients";
import { purgePaths } from "../../src/operations/mirror/paths";
import { purge } from "../../src/operations/mirror/purge";
import { mirrorsStatus } from "../../src/operations/mirror/status";
import { syncMirror } from "../../src/operations/mirror/sync";
import { startSandbox } from "../../src/sandbox/sandbox";
import { mirror, stage as stageWith } from "../mirror/hosts/support";
import { clients } from "../helpers/aws";
import { fixture } from "../helpers/folders";
import { until } from "../helpers/run";

const mirrors = ["tiny", "broken", "absent"].map((name) => mirror(name));
const stage = stageWith({ account: "123456789012", region: "us-east-1", mirrors });
const [config, packages] = [bucketName(stage, "config"), bucketName(stage, "packages")];
let sandbox, access, storage;
const keys = () => clients(sandbox).keys(config);

beforeAll(async () => {
  sandbox = await startSandbox();
  const endpoints = { s3: sandbox.url, cloudfront: sandbox.url };
  access = { region: stage.region, access_key: "test", secret_key: "test", endpoints };
  storage = await s3(access);
  for (const Bucket of [config, packages]) await storage.createBucket({ Bucket });
}, 180_000);
afterAll(() => sandbox?.stop());

test("freshness comes from the published status, and is unavailable without a live one", async () => {
  const publish = (Body) => storage.putObject({ Bucket: packages, Key: "static/tunasync.json", Body });
  const unavailable = (why) => ({
    mirrors: mirrors.map(() => ({ state: "unavailable" })),
    statusUnavailable: expect.stringContaining(why),
  });
  expect(await mirrorsStatus(stage, access)).toMatchObject(unavailable("published none."));
  await publish("<html>");
  expect(await mirrorsStatus(stage, access)).toMatchObject(unavailable("not a list"));

  const jobs = readFileSync(fixture("tunasync-api/jobs-mixed.json"), "utf8");
  const synced = JSON.parse(jobs).find(({ name }) => name === "tiny").last_update_ts;
  const now = Math.floor(Date.now() / 1000);
  await publish(jobs.replaceAll(String(synced), String(now - 60)));
  expect((await mirrorsStatus(stage, access, now)).mirrors).toMatchObject([
    { name: "tiny", state: "fresh", age: 60 },
    { name: "broken", state: "never" },
    { name: "absent", state: "missing" },
  ]);
  expect(await mirrorsStatus(stage, access, now + 3600)).toMatchObject(unavailable("none since"));
});

test("sync reports the answer to its own request, and leaves nothing behind", async () => {
  const syncing = syncMirror(stage, access, "tiny", { force: true });
  await until(async () => (await keys()).length > 0, "the request");
  const [Key] = await keys();
  const { Body } = await storage.getObject({ Bucket: config, Key });
  expect(JSON.parse(await Body.transformToString())).toEqual({ mirror: "tiny", force: true });
  await storage.deleteObject({ Bucket: config, Key });
  const answer = { mirror: "tiny", outcome: "refused", reason: "the manager cannot reach worker-1" };
  await storage.putObject({
    Bucket: config,
    Key: Key.replace("requests/", "results/"),
    Body: JSON.stringify(answer),
  });
  expect(await syncing).toEqual(answer);
  expect(await keys()).toEqual([]);
});

test("a request that nobody takes is withdrawn", async () => {
  await expect(syncMirror(stage, access, "tiny", { seconds: 1 })).rejects.toThrow("withdrawn");
  expect(await keys()).toEqual([]);
});

test("sync and purge say when the stage is not deployed", async () => {
  await expect(syncMirror({ ...stage, name: "prod" }, access, "tiny")).rejects.toThrow("not deployed");
  await expect(purge(undefined, access, purgePaths(["/a"]))).rejects.toThrow("not deployed");
});

test("purge invalidates the encoded paths, and refuses another site's URL", async () => {
  const cdn = await cloudFront(access);
  const { Distribution } = await cdn.createDistribution({
    DistributionConfig: {
      CallerReference: "test",
      Comment: "",
      Enabled: true,
      Origins: { Quantity: 1, Items: [{ Id: "origin", DomainName: "origin.example.org" }] },
      DefaultCacheBehavior: { TargetOriginId: "origin", ViewerProtocolPolicy: "allow-all" },
    },
  });
  const delivery = { distribution_id: Distribution.Id, url: "https://mirror.example.org" };
  const { invalidation } = await purge(delivery, access, purgePaths([`${delivery.url}/a/b~1`, "/c/d &e"]));
  const { Invalidation } = await cdn.getInvalidation({ DistributionId: Distribution.Id, Id: invalidation });
  expect(Invalidation.InvalidationBatch.Paths.Items).toEqual(["/a/*", "/c/d%20&e"]);

  await expect(purge(delivery, access, purgePaths(["https://other.example.org/a"]))).rejects.toThrow(
    "not at other",
  );
  await expect(purge({ ...delivery, distribution_id: "E0" }, access, purgePaths(["/a"]))).rejects.toThrow(
    "is gone",
  );
});
