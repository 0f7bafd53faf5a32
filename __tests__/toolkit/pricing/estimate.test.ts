import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "../../../src/support/package";
import { fromConfig } from "../../../src/toolkit/policy/resources";
import { estimate } from "../../../src/toolkit/pricing/estimate";
import { priceIdle } from "../../../src/toolkit/pricing/idle";
import { MODULES } from "../../../src/toolkit/pricing/modules";

const ofConfig = (config: object) => estimate("app", fromConfig("app", config));

describe("the idle cost", () => {
  test.each([
    ["a type with no price", { resource: { aws_db_instance: { a: {} } } }],
    ["somebody else's module", { module: { a: { source: "example/network/aws" } } }],
    ["a count that isn't known yet", { resource: { aws_eip: { a: { count: "${var.count}" } } } }],
    ["an input that isn't known yet", { module: { a: { source: "./modules/network", nat: "${var.nat}" } } }],
    ["provisioned capacity", { resource: { aws_dynamodb_table: { a: { read_capacity: 5 } } } }],
  ])("of %s is unknown, not zero", (_, config) => {
    const { idle, total } = ofConfig(config);
    expect(idle.lines[0]?.amount).toBeNull();
    expect(total.atLeast).toBe(true);
  });

  test("counts every instance of a block", () => {
    const { idle } = ofConfig({
      resource: { aws_kms_key: { a: { count: 3 }, b: { for_each: { x: 1, y: 2 } } } },
    });
    expect(idle).toMatchObject({ amount: 5, atLeast: false });
  });

  test("is unknown, not zero, for the cache in a cluster, which has no list price", () => {
    const { idle } = ofConfig({ module: { cache: { source: "./modules/kubernetes-cache" } } });
    expect(idle).toMatchObject({ lines: [{ amount: null }], atLeast: true });
  });

  const awsModules = readdirSync(packagePath("modules")).filter((name) => name !== "kubernetes-cache");
  test.each(awsModules)("is known for all that the module %s makes", (name) => {
    const text = readFileSync(packagePath("modules", name, "main.tf"), "utf8");
    const values = { billing_mode: "PAY_PER_REQUEST" };
    const made = [...text.matchAll(/^resource "(\w+)"/gm)].map(([, type = ""]) => type);
    const lines = priceIdle(made.map((type) => ({ stack: "", address: type, type, values, references: [] })));
    expect(lines.filter(({ amount }) => amount === null)).toEqual([]);
    expect(MODULES.get(name)?.({ nat: true }).map(([type]) => type)).toEqual(
      expect.arrayContaining(lines.map(({ address }) => address)),
    );
  });
});

test("an app that states no usage is judged by its provider's region", () => {
  const at = (region: string) => ofConfig({ provider: { aws: [{ region }] } });
  expect(at("cn-north-1").flatRate).toEqual({ eligible: false, reasons: ["AWS China"] });
  expect(at("${var.region}").notes).toEqual([expect.stringContaining("Only Terraform")]);
});

test.each([
  [{}, { plan: "Free" }],
  [{ ordered_cache_behavior: Array(5).fill({}) }, { plan: "Pro", reasons: ["6 cache behaviours"] }],
  [{ origin: [{ origin_shield: { enabled: true } }] }, { plan: "Premium" }],
  [{ web_acl_id: null }, { plan: "Free", needsWebAcl: true }],
  [{ default_cache_behavior: { forwarded_values: {} } }, { reasons: ["legacy cache settings"] }],
  [{ viewer_certificate: { iam_certificate_id: "A" } }, { reasons: ["an IAM certificate"] }],
])("a flat-rate plan depends on the distribution %j", (settings, expected) => {
  const cdn = { web_acl_id: "${var.acl}", ...settings };
  expect(ofConfig({ resource: { aws_cloudfront_distribution: { cdn } } }).flatRate).toMatchObject(expected);
});
