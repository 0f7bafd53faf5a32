import { join } from "node:path";
import {
  addStage,
  DeliveryStack,
  InsightStack,
  loadSite,
  NetworkStack,
  StageStack,
  StateStack,
  StorageStack,
  SyncStack,
  synthesize,
} from "../../src";
import { metricsOf } from "../../src/aws/base/monitoring";
import { folderWith } from "../helpers/folders";
import { readStack, siteFile } from "../helpers/stacks";

const [stage] = loadSite(siteFile({ alerts: { email: ["ops@example.org"] } })).stages;

async function synthWith(build) {
  const out = folderWith();
  const names = await synthesize(build, out);
  return Object.fromEntries(names.map((name) => [name, readStack(join(out, "stacks", name))]));
}

test("the stacks made one by one are those of addStage", async () => {
  const together = await synthWith((app) => addStage(app, stage));
  const apart = await synthWith((app) => {
    new StateStack(app, stage);
    const network = new NetworkStack(app, stage);
    const storage = new StorageStack(app, stage, { network });
    const sync = new SyncStack(app, stage, { network, storage });
    const delivery = new DeliveryStack(app, stage, { network, storage });
    new InsightStack(app, stage, { network, storage, sync, delivery });
  });
  const texts = (stacks) => Object.entries(stacks).map(([name, { text }]) => [name, text]);
  expect(texts(apart)).toEqual(texts(together));
});

describe("a stage with no mirror that needs hosts", () => {
  let added, stacks;
  beforeAll(
    async () => (stacks = await synthWith((app) => (added = addStage(app, { ...stage, mirrors: [] })))),
  );

  test("has no VPC, host, load balancer or file system, and watches none", () => {
    expect(Object.keys(stacks).sort()).toEqual(["dev-delivery", "dev-insight", "dev-storage", "state-dev"]);
    for (const { text } of Object.values(stacks))
      expect(text).not.toMatch(
        /vpc|security_group|autoscaling|aws_lb|modules\/file-system|AWS\/(EFS|EC2|ApplicationELB)|nginx/i,
      );
    expect(() => added.network).toThrow("The stage dev has no network stack");
  });

  test("keeps its distribution's address, and serves the bucket", () => {
    const { cdn } = stacks["dev-delivery"].resources("aws_cloudfront_distribution");
    expect(cdn.default_cache_behavior.target_origin_id).toBe("bucket");
  });

  test("alerts through a topic in the storage stack", () => {
    expect(stacks["dev-storage"].json.module.stage_alerts.email_addresses).toEqual(["ops@example.org"]);
    expect(
      stacks["dev-insight"].resources("aws_cloudwatch_metric_alarm").alarm_error_rate.alarm_actions,
    ).toEqual(["${data.terraform_remote_state.storage.outputs.alert_topic_arn}"]);
  });

  test("reads only outputs that exist", () => {
    const read = Object.values(stacks).flatMap(({ text }) => [
      ...text.matchAll(/terraform_remote_state\.(\w+)\.outputs\.(\w+)/g),
    ]);
    expect(read).not.toHaveLength(0);
    for (const [, part, output] of read) expect(stacks[`dev-${part}`].json.output).toHaveProperty(output);
  });
});

test("the insight stack watches a stack that it has never heard of, and is deployed after it", async () => {
  class QueueStack extends StageStack {
    panelsFor(consumer: StageStack) {
      const depth = metricsOf(stage.region, "AWS/SQS", {
        QueueName: consumer.outputsOf(this).getString("name"),
      })("Depth", "Maximum");
      const full = {
        advice: "It is full.",
        watch: depth,
        is: ["above", 9],
        period: 60,
        times: 1,
        silence: "ignore",
      };
      return [{ concern: "serving", alarms: { full }, graphs: [{ title: "Queue depth", lines: { depth } }] }];
    }
  }
  let insight;
  const stacks = await synthWith((app) => {
    const storage = new StorageStack(app, stage, {});
    const queue = new QueueStack(app, stage, "queue");
    insight = new InsightStack(app, stage, {
      storage,
      queue,
      delivery: new DeliveryStack(app, stage, { storage }),
    });
  });
  const { resources } = stacks["dev-insight"];
  expect(resources("aws_cloudwatch_metric_alarm").alarm_full.dimensions.QueueName).toContain(
    "queue.outputs.name",
  );
  expect(resources("aws_cloudwatch_dashboard").dashboard.dashboard_body).toContain("Queue depth");
  expect(insight.dependencies.map(({ part }) => part)).toContain("queue");
});
