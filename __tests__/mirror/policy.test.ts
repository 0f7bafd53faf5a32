import { join } from "node:path";
import { stringify } from "yaml";
import { validateStage, validateStagePlan } from "../../src/mirror/policy";
import { loadSite } from "../../src/mirror/site/load";
import { mutate } from "../../src/toolkit/policy/mutate";
import { fromConfig } from "../../src/toolkit/policy/resources";
import { folderWith } from "../helpers/folders";
import { change, stackPlan } from "../helpers/plans";

const DEV = { account: "123456789012", region: "us-east-1" };

function stagesOf(policy: object, stages: object = { dev: DEV }) {
  const site = stringify({ name: "shop", mirrors: { debian: null }, policy, stages });
  return loadSite(join(folderWith({ "site.yaml": site }), "site.yaml")).stages;
}

describe("a mirror's rules", () => {
  const [stage] = stagesOf({ regions: ["eu-west-1"] }, { dev: { ...DEV, region: "eu-west-1" } });
  const china = { ...stage, region: "cn-north-1" } as const;
  async function judge(config: object, rule: string, where = stage, stack = "s") {
    const { findings } = await validateStage([fromConfig(stack, config)], "synth", where);
    return findings.filter((finding) => finding.rule === rule);
  }
  const one = (type: string, values: object, name = "it") => ({
    resource: { [`aws_${type}`]: { [name]: values } },
  });
  const port = (number: number) => ({
    cidr_ipv4: "0.0.0.0/0",
    ip_protocol: "tcp",
    from_port: number,
    to_port: number,
  });

  test.each([
    ["vpc_security_group_ingress_rule", { ...port(443), cidr_ipv4: "10.0.0.0/8" }, port(443)],
    ["lb", { internal: true }, {}],
  ])("keep the internet from an aws_%s, before a plan and in it", async (type, good, bad) => {
    const inPlan = (values) =>
      validateStagePlan([stackPlan("s", [change(`aws_${type}.it`, null, values)])], true, stage);
    const refused = [{ rule: "open-ingress", level: "error" }];
    expect(await judge(one(type, good), "open-ingress")).toEqual([]);
    expect(await judge(one(type, bad), "open-ingress")).toMatchObject(refused);
    expect(await inPlan(good)).toEqual([]);
    expect(await inPlan(bad)).toMatchObject(refused);
  });

  test("raise no alarm over a load balancer that may be internal", async () => {
    expect(await judge(one("lb", { internal: "${var.x}" }), "open-ingress")).toEqual([]);
  });

  test("in China the web's ports may be open, if the listener refuses by default", async () => {
    const listener = (type: string) => ({
      resource: {
        aws_lb: { it: {} },
        aws_lb_listener: { it: { load_balancer_arn: "${aws_lb.it.arn}", default_action: [{ type }] } },
      },
    });
    expect(await judge(one("vpc_security_group_ingress_rule", port(443)), "open-ingress", china)).toEqual([]);
    expect(await judge(one("vpc_security_group_ingress_rule", port(22)), "open-ingress", china)).toHaveLength(
      1,
    );
    expect(await judge(listener("fixed-response"), "open-ingress", china)).toEqual([]);
    expect(await judge(listener("forward"), "open-ingress", china)).toHaveLength(1);
  });

  test("let only the topic of CloudFront's alarms stand in us-east-1", async () => {
    const topic = (name: string, region: string) =>
      judge(one("sns_topic", { region }, name), "allowed-regions", stage, "dev-insight");
    expect(await topic("edge_alerts_topic", "us-east-1")).toEqual([]);
    expect(await topic("edge_alerts_topic", "us-east-2")).toHaveLength(1);
    expect(await topic("other", "us-east-1")).toHaveLength(1);
  });
});

const TEMPLATE = "aws_launch_template.manager";
const WEAKEN = { resource: TEMPLATE, path: "metadata_options.http_tokens", value: "optional" };
const waiver = (expires: string) => ({ rule: "imdsv2", resource: TEMPLATE, reason: "Old agent", expires });

/** Runs each stage's policy over one launch template. */
async function check(policy: object, stages?: object) {
  const verdicts = stagesOf(policy, stages).map((stage) => {
    const manager = { monitoring: { enabled: false }, metadata_options: { http_tokens: "required" } };
    const config = { resource: { aws_launch_template: { manager } } };
    mutate(stage.name, config, stage, String);
    return validateStage([fromConfig(stage.name, config)], "synth", stage);
  });
  return (await Promise.all(verdicts)).flatMap(({ findings }) => findings);
}

test.each([
  [{ rules: { imds2: "off" } }, /site.yaml:\d+:\d+: error: Unknown rule "imds2". Did you mean "imdsv2"/],
  [{ rules: { imdsv2: "warnin" } }, /Did you mean "warning"/],
  [{ waivers: [waiver("2030-02-30")] }, /is not a date/],
  [{ waivers: [{ ...waiver("2030-01-01"), reason: undefined }] }, /has no policy.waivers.0.reason/],
  [{ waivers: [{ ...waiver("2030-01-01"), stak: "a" }] }, /Unknown key "stak". Did you mean "stack"/],
  [{ set: [{ ...WEAKEN, value: undefined }] }, /has no policy.set.0.value/],
  [{ set: [{ ...WEAKEN, path: "monitoring.enabled" }] }, /site.yaml:\d+:\d+: .* Write true or false/],
  [{ set: [{ ...WEAKEN, path: "monitoring" }] }, /is a block/],
  [{ plugins: ["../rules.ts"] }, /inside the site's folder/],
  [{ plugins: ["rules.ts"] }, /rules.ts does not exist/],
  [{ rego: "rego" }, /not a folder of .rego files/],
])("the mistake in %j is explained", async (policy, message) => {
  await expect(check(policy)).rejects.toThrow(message);
});

test("a stage overrides a shared level", async () => {
  const stage = (imdsv2?: string) => ({
    ...DEV,
    policy: { rules: { imdsv2 } },
  });
  const policy = { set: [WEAKEN], rules: { imdsv2: "warning" } };
  const findings = await check(policy, { a: stage(), b: stage("off") });
  expect(findings).toMatchObject([{ stack: "a", level: "warning" }]);
});

test("a question mark in a selector is no wildcard", async () => {
  expect(await check({ set: [{ ...WEAKEN, resource: "aws_launch_template.manage?" }] })).toEqual([]);
  expect(await check({ set: [{ ...WEAKEN, resource: "aws_launch_template.manage*" }] })).toHaveLength(1);
});
