import { join } from "node:path";
import { multiplied } from "../../scripts/bench/sites";
import { fromConfig } from "../../src/toolkit/policy/resources";
import { validateStage } from "../../src/mirror/policy";
import { loadSite } from "../../src/mirror/site/load";
import { fixture, folderWith } from "../helpers/folders";
import { synth } from "../helpers/stacks";

let stage;
let stacks;
const all = (type) => Object.values(stacks).flatMap((stack) => Object.values(stack.resources(type)));
const largest = (sizes) => {
  expect(sizes).not.toHaveLength(0);
  return Math.max(...sizes);
};

beforeAll(async () => {
  const file = join(folderWith({ "site.yaml": multiplied(fixture("sites/large.yaml"), 10) }), "site.yaml");
  [stage] = loadSite(file).stages;
  stacks = await synth(file);
}, 300_000);

describe("a stage of 540 mirrors", () => {
  test("gives each of them to a worker", () => {
    const configs = all("aws_s3_object").filter(({ key }) => /^worker-\d+\/worker\.conf$/.test(key));
    expect(stage.mirrors).toHaveLength(540);
    expect(configs.flatMap(({ content }) => content.match(/^\[\[mirrors\]\]$/gm))).toHaveLength(540);
  });

  test("passes the rule on quotas: policies, environments, security groups, listeners and tags", async () => {
    const resources = Object.entries(stacks).map(([name, { json }]) => fromConfig(name, json));
    expect((await validateStage(resources, "synth", stage)).findings).toEqual([]);
  });

  test("keeps each host's user data within 16 KB", () => {
    const scripts = Object.values(stacks).flatMap(({ json }) =>
      Object.entries(json.locals ?? {}).flatMap(([name, text]) => (name.endsWith("_user_data") ? text : [])),
    );
    expect(scripts).toHaveLength(all("aws_launch_template").length);
    expect(largest(scripts.map((text) => Buffer.byteLength(text)))).toBeLessThanOrEqual(16_384);
  });

  test("keeps within CloudFront's 75 cache behaviours", () => {
    const counts = all("aws_cloudfront_distribution").map((each) => each.ordered_cache_behavior.length + 1);
    expect(largest(counts)).toBeLessThanOrEqual(75);
  });

  test("has a dashboard that CloudWatch accepts", () => {
    const [{ dashboard_body: body }] = all("aws_cloudwatch_dashboard");
    // References hold quotes of their own, and no value that they stand for is longer than this.
    const { widgets } = JSON.parse(body.replace(/\$\{[^}]*\}/g, "x".repeat(112)));
    const metrics = widgets.map(({ properties }) => properties.metrics?.length ?? 0);
    expect(widgets.length).toBeLessThanOrEqual(500);
    expect(largest(metrics)).toBeLessThanOrEqual(500);
    expect(metrics.reduce((sum, each) => sum + each)).toBeLessThanOrEqual(2500);
    expect(JSON.stringify(widgets).length).toBeLessThan(1_000_000);
  });

  test("has alarms of at most 10 metrics and 10 expressions", () => {
    const queries = all("aws_cloudwatch_metric_alarm").map(({ metric_query = [] }) => metric_query);
    expect(largest(queries.map((each) => each.filter(({ metric }) => metric).length))).toBeLessThanOrEqual(
      10,
    );
    expect(
      largest(queries.map((each) => each.filter(({ expression }) => expression).length)),
    ).toBeLessThanOrEqual(10);
  });

  test.each([
    ["aws_autoscaling_group", 500],
    ["aws_iam_role", 1000],
    ["aws_cloudwatch_event_rule", 100],
  ])("has no more %s than an account may: %d", (type, quota) => {
    expect(all(type)).not.toHaveLength(0);
    expect(all(type).length).toBeLessThanOrEqual(quota);
  });
});
