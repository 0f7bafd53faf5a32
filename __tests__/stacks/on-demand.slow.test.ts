import { readFileSync } from "node:fs";
import { join } from "node:path";
import { KINDS } from "../../src/mirror/kinds";
import { packagePath } from "../../src/support/package";
import { mirrorform } from "../helpers/run";
import { siteFile, synth } from "../helpers/stacks";

const REGISTRIES = { npm: null, pypi: null, maven: null, debian: { method: "on-demand" } };
const siteWith = (mirrors, more = {}) => siteFile({ access: "public", mirrors, ...more });
const cdnOf = (stacks) => stacks["dev-delivery"].resources("aws_cloudfront_distribution").cdn;
const routes = (cdn) =>
  cdn.ordered_cache_behavior.map(
    (each) => `${each.path_pattern.replace(/\?+/, "NAME")} ${each.target_origin_id.split("-")[0]}`,
  );

let alone, mixed;
beforeAll(async () => {
  alone = await synth(siteWith(REGISTRIES));
  mixed = await synth(
    siteWith({ epel: null, tools: { upstream: "https://example.org/${a}/", credentials: { ssm: "/a" } } }),
  );
});

test("on-demand mirrors alone need no network and no sync stack, and only managed policies", () => {
  expect(Object.keys(alone).sort()).toEqual(["dev-delivery", "dev-insight", "dev-storage", "state-dev"]);
  expect(routes(cdnOf(alone))).toEqual([
    "/npm/-/npm/v1/security/* upstream",
    "/*/_blobs/NAME store",
    ...["debian", "maven", "npm", "pypi"].map((name) => `/${name}/* function`),
    "/@* function",
  ]);
  expect(alone["dev-delivery"].text).not.toMatch(/aws_cloudfront_\w+_policy|aws_wafv2/);
});

test("beside a full mirror they share its distribution, and no host hears of them", () => {
  expect(cdnOf(mixed).default_cache_behavior.target_origin_id).toBe("nginx");
  expect(routes(cdnOf(mixed)).slice(-3)).toEqual([
    "/*/_blobs/NAME store",
    "/tools/* function",
    "/@* function",
  ]);
  const objects = Object.values(mixed["dev-sync"].resources("aws_s3_object"));
  expect(JSON.stringify(objects)).toContain("epel");
  expect(JSON.stringify(objects)).not.toMatch(/example\.org|name(\\":| =) \\"tools\\"/);
});

test("the mirrors are data for the module, and one archive serves every list", () => {
  const archiveOf = (stacks) => readFileSync(join(stacks["dev-storage"].folder, "assets/on-demand.zip"));
  expect(archiveOf(alone).equals(archiveOf(mixed))).toBe(true);
  expect(mixed["dev-storage"].json.module.on_demand.mirrors).toEqual({
    tools: {
      upstream: "https://example.org/$%7Ba%7D/",
      kinds: ["files"],
      refresh_seconds: 60,
      private_hosts: [],
      credentials_parameter: "/a",
    },
  });
});

test("the store is under the guard, and the alarms watch upstreams and Lambda", () => {
  expect(alone["dev-storage"].resources("terraform_data").mirrorform_guard.for_each).toHaveProperty([
    "module.on_demand",
  ]);
  expect(Object.keys(alone["dev-insight"].resources("aws_cloudwatch_metric_alarm")).sort()).toEqual(
    ["bytes_served", "error_rate", "lambda_throttles", "upstream_failures", "upstream_surprises"].map(
      (name) => `alarm_${name}`,
    ),
  );
});

test("the module takes every kind", () => {
  const [, listed] = /contains\(\[([^\]]*)\]/.exec(
    readFileSync(packagePath("modules/on-demand/variables.tf"), "utf8"),
  );
  expect(listed.match(/\w+/g)).toEqual(KINDS);
});

test.each(["us-east-1", "eu-central-1"])(
  "in %s, with a webhook, they cost at most $5 idle and $25 in use",
  async (region) => {
    const site = siteWith(
      {
        npm: { size: "80GB" },
        pypi: { size: "80GB" },
        maven: { size: "20GB" },
        debian: { method: "on-demand", size: "20GB" },
      },
      {
        alerts: { email: "ops@example.org", webhook: { ssm: "/webhook" } },
        traffic: { served: "1TB", requests: 5e6 },
        stages: { dev: { account: "123456789012", region } },
      },
    );
    const { idle, total, flatRate } = JSON.parse(
      (await mirrorform(["cost", "--site", site, "--json"])).stdout,
    );
    expect([idle.atLeast, total.atLeast]).toEqual([false, false]);
    expect(idle.amount).toBeLessThanOrEqual(5);
    expect(total.amount).toBeLessThanOrEqual(25);
    expect(flatRate).toMatchObject({ plan: "Pro", needsWebAcl: true });
  },
);
