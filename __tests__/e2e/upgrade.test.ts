import { readFileSync } from "node:fs";
import { join } from "node:path";
import { GetObjectCommand, PutObjectCommand } from "@aws-sdk/client-s3";
import { startSandbox } from "../../src/sandbox/sandbox";
import { clients } from "../helpers/aws";
import { folderWith } from "../helpers/folders";
import { lastRelease } from "../helpers/release";
import { CLI, succeed } from "../helpers/run";

// The last release deploys a stage, and this checkout takes it over. Each test goes on from the one before.
const SITE = `
name: kept
workers: { count: 2 }
mirrors:
  debian:
  alpine:
  tools: { upstream: "https://tools.example.org/", command: sync-tools, store: s3 }
stages:
  prod: { account: "123456789012", region: us-east-1 }
`;
const PACKAGE = { Bucket: "kept-prod-packages-123456789012", Key: "tools/a.deb" };
/** What holds data, or gives the mirror its address. */
const LASTING =
  /^aws_(efs_\w+|s3_bucket|dynamodb_table|cloudfront_distribution|elasticache_replication_group)$/;
const cwd = folderWith({ "site.yaml": SITE });

let sandbox, aws, before;
const runner =
  (program: string[]) =>
  async (...args: string[]) =>
    JSON.parse(await succeed([...program, ...args, "--json"], { cwd, env: sandbox.env }));
const current = runner([process.execPath, CLI]);

/** The id that AWS gave each resource that must last, whatever its address is. */
async function lastingIds() {
  const Bucket = "kept-prod-state-123456789012";
  const ids = [];
  for (const Key of (await aws.keys(Bucket)).filter((key) => key.endsWith(".tfstate"))) {
    const { Body } = await aws.s3.send(new GetObjectCommand({ Bucket, Key }));
    for (const { mode, type, instances } of JSON.parse(await Body.transformToString()).resources)
      if (mode === "managed" && LASTING.test(type))
        ids.push(...instances.map(({ attributes }) => `${type} ${attributes.id}`));
  }
  return ids.sort();
}

beforeAll(async () => {
  const [program, started] = await Promise.all([lastRelease(), startSandbox()]);
  sandbox = started;
  aws = clients(sandbox);
  const released = runner(program);
  await released("apply", "--yes");
  await aws.s3.send(new PutObjectCommand({ ...PACKAGE, Body: "weeks of syncing" }));
  before = {
    ids: await lastingIds(),
    outputs: await released("outputs"),
    runs: (await released("history")).runs,
  };
});
afterAll(() => sandbox?.stop());

test("the release's states and history open as they are", async () => {
  expect(before.outputs.outputs["prod-delivery"].url).toMatch(/^https:\/\/\w+\.cloudfront\.net/);
  expect(await current("outputs")).toMatchObject(before.outputs);
  expect(before.runs).toHaveLength(1);
  expect((await current("history")).runs).toMatchObject(before.runs);
});

test("the upgrade's plan puts no data at risk, and nothing refuses it", async () => {
  await current("plan", "--out", "upgrade");
  const { dataAtRisk, stacks } = JSON.parse(readFileSync(join(cwd, "upgrade/report.json"), "utf8"));
  expect(dataAtRisk).toEqual([]);
  expect(stacks.filter(({ certainty }) => certainty === "blocked")).toEqual([]);
  const lost = stacks
    .flatMap(({ changes }) => changes)
    .filter(({ type, action }) => LASTING.test(type) && ["delete", "replace", "forget"].includes(action));
  expect(lost).toEqual([]);
});

test("applying it keeps the address, every store and its data", async () => {
  await current("apply", "--yes", "--plan", "upgrade");

  expect(before.ids.join()).toMatch(/cloudfront_distribution.*efs_file_system.*s3_bucket/);
  expect(await lastingIds()).toEqual(expect.arrayContaining(before.ids));
  expect((await current("outputs")).outputs["prod-delivery"].url).toBe(
    before.outputs.outputs["prod-delivery"].url,
  );
  const { Body } = await aws.s3.send(new GetObjectCommand(PACKAGE));
  expect(await Body.transformToString()).toBe("weeks of syncing");
});

test("then nothing is left to change", () => current("plan", "--detailed-exitcode"));
