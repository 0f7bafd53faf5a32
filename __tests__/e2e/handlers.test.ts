// The archives that a synth writes, run as Lambda runs them, against nginx and the emulator.
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { CloudWatchClient, GetMetricStatisticsCommand, ListMetricsCommand } from "@aws-sdk/client-cloudwatch";
import {
  CreateBucketCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  PutObjectCommand,
} from "@aws-sdk/client-s3";
import { CreateSecretCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { CreateTopicCommand, SNSClient, SubscribeCommand } from "@aws-sdk/client-sns";
import { PutParameterCommand, SSMClient } from "@aws-sdk/client-ssm";
import { watchedMirrors } from "../../src/aws/insight/mirror-lists";
import { bucketName } from "../../src/aws/base/names";
import { packagePath } from "../../src/support/package";
import { startPreview } from "../../src/operations/preview/preview";
import { startSandbox } from "../../src/sandbox/sandbox";
import { clients } from "../helpers/aws";
import { fixture, folderWith } from "../helpers/folders";
import { synthHandlers } from "../helpers/handlers";
import { publishApt } from "../helpers/repositories/publish";
import { run } from "../helpers/run";

const MINUTE = 60;
const HOUR = 3600;
const now = () => Math.floor(Date.now() / 1000);

let sandbox, aws, listener;
let received = [];
let answer = 200;
const listenerUrl = (path: string) => `http://127.0.0.1:${listener.address().port}${path}`;

beforeAll(async () => {
  sandbox = await startSandbox();
  aws = clients(sandbox);
  listener = createServer(async (request, response) => {
    received.push({ path: request.url, body: JSON.parse(await text(request)) });
    response.writeHead(answer).end(request.url);
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
});
afterAll(async () => {
  listener?.close();
  await sandbox?.stop();
});

function invoke({ folder, variables }, event: object, others = {}) {
  const script = `require("./index.js").handler(${JSON.stringify(event)}, { getRemainingTimeInMillis: () => 270000 })`;
  const env = { ...sandbox.env, NODE_PATH: packagePath("node_modules"), ...variables, ...others };
  received = [];
  return run([process.execPath, "-e", script], { cwd: folder, env });
}

/** The emulator delivers a topic's messages only within itself, so a queue stands for the operator. */
async function sqs(action: string, input: object) {
  const headers = {
    "content-type": "application/x-amz-json-1.0",
    "x-amz-target": `AmazonSQS.${action}`,
    authorization:
      "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/sqs/aws4_request, SignedHeaders=host, Signature=test",
  };
  const response = await fetch(sandbox.url, { method: "POST", headers, body: JSON.stringify(input) });
  const body = await response.text();
  if (!response.ok) throw new Error(body);
  return JSON.parse(body || "{}");
}

describe("the watcher, run after run", () => {
  let preview, root, code, topic, queue, packages, config;

  const put = (Bucket: string, Key: string, value: unknown) =>
    aws.s3.send(new PutObjectCommand({ Bucket, Key, Body: JSON.stringify(value) }));
  const get = async (Bucket: string, Key: string) =>
    JSON.parse(await (await aws.s3.send(new GetObjectCommand({ Bucket, Key }))).Body.transformToString());
  const requests = async () => (await aws.keys(config)).filter((key) => key.startsWith("requests/"));
  const recorded = (name: string) =>
    JSON.parse(readFileSync(fixture("tunasync-api", `${name}.json`), "utf8"));

  /** The recorded answer, and rows like its successful one whose last success was so many seconds ago. */
  function publishStatus(ages = {}, rows = recorded("jobs-mixed")) {
    const own = Object.entries({ good: HOUR, old: 72 * HOUR, torn: 2 * HOUR, ...ages }).map(([name, age]) => {
      const time = now() - age;
      const times = { last_update_ts: time, last_started_ts: time, last_ended_ts: time };
      return { ...rows.find(({ status }) => status === "success"), name, ...times };
    });
    return put(packages, "static/tunasync.json", [...rows, ...own]);
  }

  /** Moves every time that the watcher remembers into the past. */
  async function pass(seconds: number) {
    const memory = JSON.stringify(await get(config, "watcher/memory.json"));
    const earlier = JSON.parse(memory, (_, value) =>
      typeof value === "number" && value > 1e9 ? value - seconds : value,
    );
    await put(config, "watcher/memory.json", earlier);
  }

  /** Does what the manager's host does with the one request there is. */
  async function answerRequest(result: object) {
    const [Key, ...others] = await requests();
    expect([await get(config, Key), others]).toEqual([{ mirror: "torn" }, []]);
    await aws.s3.send(new DeleteObjectCommand({ Bucket: config, Key }));
    await put(config, Key.replace("requests/", "results/"), { mirror: "torn", ...result });
  }

  async function watch() {
    const { status, stdout, stderr } = await invoke(
      code,
      {},
      { SITE_URL: preview.url, ALERT_TOPIC_ARN: topic },
    );
    if (status !== 0) throw new Error(stderr.slice(-3000));
    const lines = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const { Messages = [] } = await sqs("ReceiveMessage", {
      QueueUrl: queue,
      MaxNumberOfMessages: 10,
      VisibilityTimeout: HOUR,
    });
    expect(Messages.length).toBeLessThanOrEqual(1);
    return {
      log: Object.fromEntries(lines.map((line) => [line.mirror, line])),
      told: Messages.flatMap(({ Body }) => JSON.parse(Body).Message.split("\n")),
    };
  }

  beforeAll(async () => {
    const apt = { kind: "apt", upstream: "rsync://example.org/debian/", every: "6h", releases: ["stable"] };
    const mirrors = { good: { ...apt, kind: ["apt", "iso"] }, old: apt, torn: apt, slow: apt, absent: apt };
    const stack = await synthHandlers({ mirrors });
    code = stack.deployed("watcher");
    [packages, config] = ["packages", "config"].map((purpose) => bucketName(stack.stage, purpose));
    for (const Bucket of [packages, config]) await aws.s3.send(new CreateBucketCommand({ Bucket }));
    await put(config, "watcher/mirrors.json", watchedMirrors(stack.stage));

    const sns = new SNSClient(aws.config);
    topic = (await sns.send(new CreateTopicCommand({ Name: "alerts" }))).TopicArn;
    queue = (await sqs("CreateQueue", { QueueName: "operator" })).QueueUrl;
    const { Attributes } = await sqs("GetQueueAttributes", { QueueUrl: queue, AttributeNames: ["QueueArn"] });
    await sns.send(new SubscribeCommand({ TopicArn: topic, Protocol: "sqs", Endpoint: Attributes.QueueArn }));

    const image = Buffer.alloc(40_000);
    image.write("\x01CD001", 0x8000);
    root = folderWith({ "good/images/install-1.0.iso": image });
    for (const name of ["good", "old"]) await publishApt(join(root, name), { hello: "1.0" });
    const lost = (await publishApt(join(root, "torn"), { hello: "1.0" })).hello;
    rmSync(join(root, "torn", lost));
    preview = await startPreview(stack.stage, { root });
  });
  afterAll(() => preview?.stop());

  test("before the manager's first status, it publishes unknown states and alarms nobody", async () => {
    const { log, told } = await watch();
    expect([log.good.state, told]).toEqual(["unavailable", []]);
    expect((await get(packages, "mirrorz.json")).mirrors.map(({ status }) => status).join("")).toBe("UUUUU");
  });

  test("names the stale mirror, probes those at rest, and doubts a first failure", async () => {
    await publishStatus();
    const { log, told } = await watch();
    expect(Object.values(log).map(({ mirror, state, probe }) => [mirror, state, probe])).toEqual([
      ["absent", "missing", undefined],
      ["good", "fresh", "good"],
      ["old", "stale", "good"],
      ["slow", "never", undefined],
      ["torn", "fresh", "broken"],
    ]);
    expect(told).toEqual(["old is stale: its last success was 72.0 h ago, and its schedule allows 14.0 h."]);
    expect(await requests()).toEqual([]);
    expect(await get(packages, "static/images.json")).toEqual({
      good: [{ name: "install-1.0.iso", path: "/good/images/install-1.0.iso", size: 40_000 }],
    });
  });

  test("asks for a sync after the second failure, and names the lost file", async () => {
    const { told } = await watch();
    expect(told).toEqual([expect.stringMatching(/^torn is broken.*hello_1\.0_all\.deb/)]);
    await answerRequest({ outcome: "refused", reason: "The worker is down." });
  });

  test("publishes four metrics for the whole stage", async () => {
    const cloudWatch = new CloudWatchClient(aws.config);
    const { Metrics } = await cloudWatch.send(new ListMetricsCommand({ Namespace: "Mirrorform" }));
    const highest = {};
    for (const metric of Metrics) {
      expect(metric.Dimensions).toEqual([
        { Name: "Site", Value: "shop" },
        { Name: "Stage", Value: "dev" },
      ]);
      const span = {
        StartTime: new Date(Date.now() - 1e6),
        EndTime: new Date(Date.now() + 1e6),
        Period: 3600,
      };
      const { Datapoints } = await cloudWatch.send(
        new GetMetricStatisticsCommand({ ...metric, ...span, Statistics: ["Maximum"] }),
      );
      highest[metric.MetricName] = Math.max(...Datapoints.map(({ Maximum }) => Maximum));
    }
    expect(highest).toEqual({
      StaleMirrors: 1,
      BrokenMirrors: 1,
      StatusAge: expect.any(Number),
      WorstAgeRatio: expect.closeTo(72 / 14, 1),
    });
  });

  test("passes a refusal on, and waits twice as long after each request", async () => {
    expect((await watch()).told).toEqual(["torn could not be synced again. The worker is down."]);
    expect(await aws.keys(config)).toEqual(["watcher/memory.json", "watcher/mirrors.json"]);

    await pass(31 * MINUTE);
    expect((await watch()).told).toEqual([]);
    await answerRequest({ outcome: "started" });

    await pass(31 * MINUTE);
    await watch();
    expect(await requests()).toEqual([]);
  });

  test("withdraws a request that the manager never takes", async () => {
    await pass(31 * MINUTE);
    await publishStatus({ torn: 3 * HOUR });
    await watch();
    expect(await requests()).toHaveLength(1);
    await pass(16 * MINUTE);
    expect((await watch()).told).toEqual(["torn could not be synced again. The manager did not answer."]);
    expect(await requests()).toEqual([]);
  });

  test("takes an error in place of the status for no news", async () => {
    await put(packages, "static/tunasync.json", recorded("jobs-redis-down"));
    const { log, told } = await watch();
    expect([log.old.state, told]).toEqual(["unavailable", []]);
  });

  test("reports recoveries, and a new mirror that never turned up once no first sync can be in its way", async () => {
    await publishApt(join(root, "torn"), { hello: "1.0" });
    await pass(24 * HOUR);
    await publishStatus({ old: 0, torn: 0 });
    expect((await watch()).told).toEqual([
      "old has recovered: its last success was 0.0 h ago.",
      "torn has recovered: it passes the probe.",
    ]);
    const rows = recorded("jobs-mixed").map((row) =>
      row.name === "slow" ? { ...row, status: "paused" } : row,
    );
    await publishStatus({ old: 0, torn: 0 }, rows);
    expect((await watch()).told).toEqual(["absent is missing from the manager's status."]);
  });

  test("sends one message when the manager loses its database, again if SNS failed", async () => {
    await put(packages, "static/tunasync.json", recorded("jobs-empty"));
    const failed = await invoke(code, {}, { SITE_URL: preview.url, ALERT_TOPIC_ARN: `${topic}-gone` });
    expect(failed.status).toBe(1);
    const { told } = await watch();
    expect(told).toEqual(
      ["good", "old", "slow", "torn"].map((name) => `${name} is missing from the manager's status.`),
    );
  });
});

describe("the webhook", () => {
  const event = { Records: [{ Sns: { Subject: null, Message: "<!channel> is broken" } }] };
  const codeFor = async (webhook: object) =>
    (await synthHandlers({ alerts: { webhook } })).deployed("webhook");
  const store = (Value: string) =>
    new SSMClient(aws.config).send(
      new PutParameterCommand({ Name: "/mirror/webhook", Value, Type: "SecureString", Overwrite: true }),
    );

  test("posts to the URL that SSM or Secrets Manager holds", async () => {
    await store(`${listenerUrl("/from-ssm")}\n`);
    await new SecretsManagerClient(aws.config).send(
      new CreateSecretCommand({ Name: "webhook", SecretString: listenerUrl("/from-secrets") }),
    );
    for (const [secret, path] of [
      [{ ssm: "/mirror/webhook" }, "/from-ssm"],
      [{ secretsManager: "webhook" }, "/from-secrets"],
    ]) {
      expect((await invoke(await codeFor(secret), event)).status).toBe(0);
      expect(received).toEqual([{ path, body: { text: "shop dev: &lt;!channel&gt; is broken" } }]);
    }
  });

  test("fails without giving the URL away", async () => {
    const code = await codeFor({ ssm: "/mirror/webhook" });
    answer = 403;
    for (const [value, message] of [
      [listenerUrl("/T0KEN"), "The webhook answered 403."],
      [listenerUrl("/T0KEN").replace("//", "//user:password@"), "The webhook could not be reached."],
      ["T0KEN", "The secret of alerts.webhook must hold a URL"],
    ]) {
      await store(value);
      const { status, stdout, stderr } = await invoke(code, event);
      expect(status).toBe(1);
      expect(stderr).toContain(`Error: ${message}`);
      expect(stdout + stderr).not.toContain("T0KEN");
    }
  });
});
