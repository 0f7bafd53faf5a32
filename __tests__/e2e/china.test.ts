import { GetObjectCommand } from "@aws-sdk/client-s3";
import { loadSite } from "../../src";
import { accountFor } from "../../src/sandbox/accounts";
import { startSandbox } from "../../src/sandbox/sandbox";
import { clients } from "../helpers/aws";
import { fixture, folderWith } from "../helpers/folders";
import { CLI, succeed } from "../helpers/run";

// Each test goes on from the one before.
const SITE = fixture("sites/china.yaml");
const REGION = "cn-northwest-1";
const PARTS = ["delivery", "insight", "network", "state", "storage", "sync"];
const cwd = folderWith();

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox(accountFor(loadSite(SITE)));
});
afterAll(() => sandbox.stop());

async function stacksAfter(...args: string[]) {
  const command = [process.execPath, CLI, ...args, "--site", SITE, "--json"];
  return JSON.parse(await succeed(command, { cwd, env: sandbox.env })).stacks;
}

async function resourcesOf(part: string) {
  const object = { Bucket: "ningxia-prod-state-123456789012", Key: `ningxia/prod/${part}.tfstate` };
  const { Body } = await clients(sandbox, REGION).s3.send(new GetObjectCommand(object));
  return JSON.parse(await Body.transformToString())
    .resources.filter(({ mode }) => mode === "managed")
    .flatMap(({ type, instances }) => instances.map(({ attributes }) => ({ type, attributes })));
}

test("a stage in China deploys into an empty account", async () => {
  const stacks = await stacksAfter("apply", "--yes");
  expect(stacks.map(({ result }) => result)).toEqual(PARTS.map(() => "applied"));
});

test("it then plans clean", async () => {
  const stacks = await stacksAfter("plan", "--detailed-exitcode");
  expect(stacks).toMatchObject(PARTS.map(() => ({ certainty: "exact", status: "unchanged" })));
});

test("nothing that it made is in us-east-1, or in any other region than its own", async () => {
  const resources = (await Promise.all(PARTS.map(resourcesOf))).flat();
  const regions = resources.flatMap(({ attributes }) => attributes.region ?? []);
  expect(new Set(regions)).toEqual(new Set([REGION]));
  expect(JSON.stringify(resources)).not.toContain("us-east-1");
  // The kinds that the other partition keeps there.
  expect(resources.map(({ type }) => type)).toEqual(
    expect.arrayContaining(["aws_wafv2_web_acl", "aws_acm_certificate", "aws_cloudwatch_metric_alarm"]),
  );
});
