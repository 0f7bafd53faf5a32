import { fromConfig } from "../../../src/toolkit/policy/resources";
import { BUILT_IN } from "../../../src/toolkit/policy/rules";
import { validate, validatePlan } from "../../../src/toolkit/policy/validate";

const policy = {
  regions: ["us-east-1", "eu-west-1"],
  instanceTypes: ["t4g.*"],
  permissionsBoundary: "edge",
  requiredTags: ["Team"],
  tags: {},
  set: [],
  waivers: [],
  rules: [],
  plugins: [],
};
const stage = { site: "shop", name: "dev", account: "123456789012", region: "us-east-1", policy };
const UNKNOWN = { $unknown: true };

async function judge(config: object, rule: string) {
  const { findings } = await validate([fromConfig("s", config)], "synth", { stage });
  return findings.filter((finding) => finding.rule === rule);
}
const one = (type: string, values: object) => ({ resource: { [`aws_${type}`]: { it: values } } });
const allow = (statement: object) => ({
  policy: JSON.stringify({ Statement: { Effect: "Allow", ...statement } }),
});
const base64 = (text: string) => Buffer.from(text).toString("base64");
const port = (number: number, cidr = "0.0.0.0/0") => ({
  cidr_ipv4: cidr,
  ip_protocol: "tcp",
  from_port: number,
  to_port: number,
});
const change = (type: string, after: object | null, more = {}) =>
  ({
    address: `module.m.${type}.this`,
    mode: "managed",
    type,
    action: "create",
    before: null,
    after,
    forcedBy: [],
    references: [],
    ...more,
  }) as never;
const plan = (...resources: never[]) => [
  { name: "s", dependencies: [], certainty: "exact" as const, resources, outputs: [] },
];
const variables = (given: object) => ({ environment: { variables: given } });
const rate = (limit: number) => ({ rule: [{ statement: { rate_based_statement: { limit } } }] });

// The rule, the type, values that pass and values that fail.
// prettier-ignore
const CASES: [string, string, object, object][] = [
  ["encryption-at-rest", "efs_file_system", { encrypted: true }, {}],
  ["encryption-at-rest", "launch_template", { block_device_mappings: [{ ebs: { encrypted: "true" } }] }, { block_device_mappings: [{ ebs: [{ encrypted: "false" }] }] }],
  ["encryption-at-rest", "sns_topic", { kms_master_key_id: "alias/own" }, { kms_master_key_id: "" }],
  ["allowed-regions", "vpc", { region: "eu-west-1" }, { region: "eu-west-2" }],
  ["allowed-instance-types", "launch_template", { instance_type: "t4g.small" }, { instance_type: "m7g.large" }],
  ["allowed-instance-types", "elasticache_replication_group", { node_type: "cache.t4g.micro" }, { node_type: "cache.r7g.large" }],
  ["required-tags", "vpc", { tags_all: { Team: "a" } }, { tags_all: { Other: "a" } }],
  ["permissions-boundary", "iam_role", { permissions_boundary: "arn:aws:iam::123456789012:policy/edge" }, {}],
  ["public-bucket", "s3_bucket_acl", { acl: "private" }, { acl: "public-read" }],
  ["public-bucket", "s3_bucket_policy", allow({ Principal: { Service: "cloudfront.amazonaws.com" } }), allow({ Principal: { AWS: ["*"] } })],
  ["public-bucket", "s3_bucket_public_access_block", { block_public_acls: true, block_public_policy: true, ignore_public_acls: true, restrict_public_buckets: true }, { block_public_acls: true }],
  ["open-ingress", "vpc_security_group_ingress_rule", port(22, "10.0.0.0/8"), port(22)],
  ["open-ingress", "vpc_security_group_ingress_rule", port(443), port(8443)],
  ["open-ingress", "security_group", { egress: [{ cidr_blocks: ["0.0.0.0/0"] }] }, { ingress: [{ ipv6_cidr_blocks: ["::/0"] }] }],
  ["imdsv2", "instance", { metadata_options: { http_tokens: "required" } }, { metadata_options: [{ http_tokens: "optional" }] }],
  ["iam-wildcard", "iam_policy", allow({ Effect: "Deny", Action: "s3:*" }), allow({ Action: "s3:Get*" })],
  ["iam-wildcard", "iam_role_policy", allow({ Action: "ecr:GetAuthorizationToken", Resource: "*" }), allow({ Action: "s3:GetObject", Resource: ["*"] })],
  ["iam-wildcard", "kms_key", allow({ Action: "kms:*", Resource: "*", Principal: { AWS: "arn:aws:iam::123456789012:root" } }), allow({ Action: "kms:*", Resource: "*", Principal: { Service: "sns.amazonaws.com" } })],
  ["iam-wildcard", "iam_role_policy_attachment", { policy_arn: "arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore" }, { policy_arn: "arn:aws:iam::aws:policy/AdministratorAccess" }],
  ["iam-action", "iam_policy", allow({ Action: "S3:listbucket" }), allow({ Action: "s3:ListObjects" })],
  ["iam-action", "iam_policy", allow({ Action: "elasticfilesystem:ClientMount" }), allow({ Action: "efs:ClientMount" })],
  ["plaintext-secret", "launch_template", { user_data: base64("export DB_PASSWORD=$(fetch)\n") }, { user_data: base64("export DB_PASSWORD=hunter2hunter2\n") }],
  ["plaintext-secret", "lambda_function", variables({ SECRET: "/mirror/secret" }), variables({ API_KEY: "0123456789abcdef" })],
  ["plaintext-secret", "s3_object", { content: "token = read()" }, { content: `npm_${"a".repeat(36)}` }],
  ["name-limits", "lb", { name: "a".repeat(32) }, { name: "a".repeat(33) }],
  ["name-limits", "lb", { name: "inner-a" }, { name: "internal-a" }],
  ["name-limits", "security_group", { description: "From the workers" }, { description: "The workers' port" }],
  ["name-limits", "elasticache_replication_group", { replication_group_id: "a-b" }, { replication_group_id: "a--b" }],
  ["name-limits", "wafv2_web_acl", { description: "Rate limit" }, { description: "Rate (limit)" }],
  ["name-limits", "cloudwatch_event_rule", { schedule_expression: "rate(1 minute)" }, { schedule_expression: "rate(1 minutes)" }],
  ["name-limits", "glue_catalog_table", { name: "access_logs" }, { name: "access-logs" }],
  ["quotas", "launch_template", { user_data: base64("#".repeat(16_384)) }, { user_data: base64("#".repeat(16_385)) }],
  ["quotas", "iam_policy", allow({ Resource: "a".repeat(6000) }), allow({ Resource: "a".repeat(6144) })],
  ["quotas", "lambda_function", variables({ A: "a".repeat(4095) }), variables({ A: "a".repeat(4096) })],
  ["quotas", "lb_listener_rule", { condition: [{ path_pattern: { values: ["a", "b", "c"] } }] }, { condition: [{ path_pattern: { values: ["a", "b", "c", "d"] } }] }],
  ["aws-settings", "lambda_function", variables({ REGION: "a" }), variables({ AWS_REGION: "a" })],
  ["aws-settings", "sns_topic", { kms_master_key_id: "alias/own" }, { kms_master_key_id: "alias/aws/sns" }],
  ["aws-settings", "wafv2_web_acl", rate(10), rate(9)],
];

test("every built-in rule has its cases here", () => {
  expect(new Set([...CASES.map(([rule]) => rule), "leftover-token"])).toEqual(
    new Set(BUILT_IN.map(({ name }) => name)),
  );
});

describe.each(CASES)("%s on aws_%s", (rule, type, good, bad) => {
  test("passes one and fails the other, before a plan and in it", async () => {
    const inPlan = async (values: object) =>
      (await validatePlan(plan(change(`aws_${type}`, values)), true, { stage })).filter(
        (each) => each.rule === rule,
      );
    expect(await judge(one(type, good), rule)).toEqual([]);
    expect(await judge(one(type, bad), rule)).toMatchObject([{ level: "error", address: `aws_${type}.it` }]);
    expect(await inPlan(good)).toEqual([]);
    expect(await inPlan(bad)).toMatchObject([{ address: `module.m.aws_${type}.this` }]);
  });

  test("raises no alarm over expressions", async () => {
    const unknown = Object.fromEntries(Object.keys({ ...good, ...bad }).map((key) => [key, "${var.x}"]));
    expect(await judge(one(type, unknown), rule)).toEqual([]);
  });
});

test.each(["${TfToken[TOKEN.4]}", "${tftoken[token.4]}", -1.888154589708815e289, "a-[object Object]"])(
  "%s is a leftover token, and a reference is not",
  async (value) => {
    expect(await judge(one("vpc", { tags: { a: value } }), "leftover-token")).toHaveLength(1);
    expect(await judge(one("vpc", { tags: { a: "${var.a}" } }), "leftover-token")).toEqual([]);
  },
);

test("a policy document counts against the resource that carries it, even while an ARN is unknown", async () => {
  const statement = [{ actions: ["s3:GetObjekt"], resources: ["${var.arn}"] }];
  const config = {
    ...one("iam_role_policy", { policy: "${data.aws_iam_policy_document.d.json}" }),
    data: { aws_iam_policy_document: { d: { statement } } },
  };
  expect(await judge(config, "iam-action")).toMatchObject([
    { address: "aws_iam_role_policy.it", fix: 'Did you mean "s3:GetObject"?' },
  ]);
  const address = "module.m.data.aws_iam_policy_document.this";
  const planned = plan(
    change("aws_iam_role_policy", { policy: UNKNOWN }, { references: [address] }),
    change("aws_iam_policy_document", { statement }, { address, mode: "data", action: "read" }),
  );
  expect(await validatePlan(planned, true, { stage })).toMatchObject([
    { rule: "iam-action", address: "module.m.aws_iam_role_policy.this" },
  ]);
});

test("a secret is found behind a local and among expressions, and is not printed", async () => {
  const config = {
    ...one("launch_template", { user_data: "${base64encode(local.boot)}" }),
    locals: { boot: "curl https://me:hunter2@${var.host}/" },
  };
  const findings = await judge(config, "plaintext-secret");
  expect(findings).toHaveLength(1);
  expect(JSON.stringify(findings)).not.toContain("hunter2");
});

test("a plan that removes an open rule is not refused for the group's echo of it", async () => {
  const group = { ingress: [{ cidr_blocks: ["0.0.0.0/0"] }] };
  const planned = plan(
    change("aws_security_group", group, { action: "none", before: group }),
    change("aws_vpc_security_group_ingress_rule", null, { action: "delete", before: port(22) }),
  );
  expect(await validatePlan(planned, true, { stage })).toEqual([]);
});

test("an app with no policy is only warned", async () => {
  expect(await validatePlan(plan(change("aws_ebs_volume", {})), true)).toMatchObject([{ level: "warning" }]);
});

test("on a plan, a waiver covers every instance, and one that waives nothing is reported", async () => {
  const waiver = {
    rule: "encryption-at-rest",
    reason: "Scratch",
    expires: "2999-01-01",
    stack: "*",
    at: { file: "policy" },
  };
  const waivers = ["module.m.aws_ebs_volume.this", "module.gone.*"].map((resource) => ({
    ...waiver,
    resource,
  }));
  const waiving = { stage: { ...stage, policy: { ...policy, waivers } } };
  const planned = plan(change("aws_ebs_volume", {}, { address: 'module.m.aws_ebs_volume.this["a"]' }));
  expect(await validatePlan(planned, false, waiving)).toHaveLength(1);
  expect(await validatePlan(planned, true, waiving)).toMatchObject([
    { waiver: { reason: "Scratch", expired: false } },
    { rule: "idle-waiver", level: "warning", message: expect.stringContaining("module.gone.*") },
  ]);
});
