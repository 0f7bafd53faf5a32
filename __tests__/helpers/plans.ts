import { gzipSync } from "node:zlib";
import type { Change, OutputChange, StackPlan, StagePlan, Value, Values } from "../../src/toolkit/plan/model";

export const UNKNOWN = { $unknown: true } as const;
export const SENSITIVE = { $sensitive: true } as const;

/** Text that would run, ping someone or rewrite a terminal if a format didn't keep it as text. */
export const HOSTILE =
  '</details></style><script>alert(1)</script><img src=x onerror="alert(2)"> @octocat #1 [link](https://example.org) ' +
  "``` | **bold** \u001b[2J\u001b]0;title\u0007\u009b31m\u202e\r\n```\n# heading";

export const base64 = (text: string | Buffer): string => Buffer.from(text).toString("base64");
export const gzipped = (text: string | Buffer): string => base64(gzipSync(text));
export const policy = (...statements: object[]): string =>
  JSON.stringify({ Version: "2012-10-17", Statement: statements });
export const allow = (Action: string | string[], Resource: string | string[], rest: object = {}): object => ({
  Effect: "Allow",
  Action,
  Resource,
  ...rest,
});

/** The type comes from the address, and the action from the two sides. */
export function change(
  address: string,
  before: Values | null,
  after: Values | null,
  rest: Partial<Change> = {},
): Change {
  const parts = address.replace(/^(module\.[^.]+\.)+/, "").split(".");
  const mode = parts[0] === "data" ? "data" : "managed";
  const edit = JSON.stringify(before) === JSON.stringify(after) ? "none" : "update";
  const action = rest.forcedBy ? "replace" : before === null ? "create" : after === null ? "delete" : edit;
  const type = parts[mode === "data" ? 1 : 0] ?? "";
  return { address, mode, type, action, before, after, forcedBy: [], references: [], ...rest };
}

export function unchanged(address: string, rest: Partial<Change> = {}): Change {
  return change(address, { id: "same" }, { id: "same" }, rest);
}

export function output(name: string, before: Value, after: Value): OutputChange {
  const edit = JSON.stringify(before) === JSON.stringify(after) ? "none" : "update";
  return { name, before, after, action: before === null ? "create" : after === null ? "delete" : edit };
}

export function stackPlan(name: string, resources: Change[] = [], rest: Partial<StackPlan> = {}): StackPlan {
  return { name, dependencies: [], certainty: "exact", resources, outputs: [], ...rest };
}

export function stagePlan(stacks: StackPlan[], rest: Partial<StagePlan> = {}): StagePlan {
  const createdAt = "2026-03-01T12:00:00.000Z";
  return { stage: "prod", mode: "apply", createdAt, stacks, dataAtRisk: [], findings: [], ...rest };
}

export function mirror(rest: Values = {}): Values {
  return { worker: 1, every: 14_400, upstream: "rsync://rsync.example.org/a/", revision: "r1", ...rest };
}

/** A group that gets a new launch template and refreshes its hosts, keeping `least` percent of them in service. */
export function rolling(name: string, settings: Values = {}, least = 100): Change {
  const group = (version: Value) => ({
    launch_template: [{ version }],
    instance_refresh: [{ preferences: [{ min_healthy_percentage: least }] }],
    ...settings,
  });
  return change(`aws_autoscaling_group.${name}`, group("1"), group(UNKNOWN));
}

function network(): StackPlan {
  const inVpc = { references: ["module.vpc.aws_vpc.this"] };
  const ssh = { cidr_ipv4: "0.0.0.0/0", ip_protocol: "tcp", from_port: 22, to_port: 22 };
  return stackPlan(
    "prod-network",
    [
      unchanged("module.vpc.aws_vpc.this"),
      ...["a", "b"].map((zone) => unchanged(`module.vpc.aws_subnet.private["${zone}"]`, inVpc)),
      unchanged("aws_security_group.worker", { ...inVpc, movedFrom: "aws_security_group.sync" }),
      change(
        "aws_vpc_security_group_ingress_rule.worker_ssh",
        null,
        { ...ssh, id: UNKNOWN, description: HOSTILE, tags: null },
        { references: ["aws_security_group.worker"] },
      ),
      unchanged("aws_sns_topic.alerts", { importId: "arn:aws:sns:eu-central-1:123456789012:alerts" }),
    ],
    { dependencies: ["state-prod"] },
  );
}

function storage(): StackPlan {
  const fileSystem = "module.files.aws_efs_file_system.this";
  const read = (principal: unknown): string =>
    policy(allow("s3:GetObject", "arn:aws:s3:::packages/*", { Principal: principal }));
  return stackPlan(
    "prod-storage",
    [
      change(
        fileSystem,
        { id: "fs-0123", encrypted: false, throughput_mode: "elastic", tags: { Name: "mirrors" } },
        { id: UNKNOWN, encrypted: true, throughput_mode: "elastic", tags: { Name: "mirrors" } },
        { forcedBy: ["encrypted"] },
      ),
      unchanged("aws_s3_bucket.packages"),
      change(
        "aws_s3_bucket_policy.packages",
        { bucket: "packages", policy: read({ Service: "cloudfront.amazonaws.com" }) },
        { bucket: "packages", policy: read("*") },
        { references: ["aws_s3_bucket.packages"] },
      ),
      change("aws_s3_bucket.archive", { id: "archive" }, null, { action: "forget" }),
    ],
    { dependencies: ["prod-network"], outputs: [output("file_system_id", "fs-0123", UNKNOWN)] },
  );
}

function sync(): StackPlan {
  const script = (packages: string): string =>
    ["#cloud-config", "packages:", `  - ${packages}`, "runcmd:"]
      .concat(Array.from({ length: 12 }, (_, step) => `  - /opt/boot/step-${step}`))
      .join("\n");
  const group = (version: Value): Values => ({
    name: "example-prod-worker-1",
    max_size: 1,
    launch_template: [{ id: "lt-1", version }],
    instance_refresh: [{ strategy: "Rolling", preferences: [{ min_healthy_percentage: 0 }] }],
  });
  const grant = (...actions: string[]): Values => ({
    policy: policy(allow(actions, "arn:aws:s3:::packages/*")),
  });
  const config = (...names: string[]): Values => ({
    key: "worker-1/worker.conf",
    content: names.map((name) => `[[mirrors]]\nname = "${name}"\nprovider = "rsync"\n`).join("\n"),
  });
  const mirrors = output(
    "mirrors",
    { alpine: mirror(), debian: mirror(), epel: mirror() },
    { debian: mirror({ worker: 2 }), epel: mirror({ every: 21_600 }), ubuntu: mirror() },
  );
  return stackPlan(
    "prod-sync",
    [
      change(
        "aws_launch_template.worker-1_template",
        { id: "lt-1", latest_version: 3, user_data: gzipped(script("rsync")) },
        { id: "lt-1", latest_version: UNKNOWN, user_data: gzipped(script("rsync-3.4")) },
      ),
      change("aws_autoscaling_group.worker-1", group("3"), group(UNKNOWN), {
        references: ["aws_launch_template.worker-1_template", "aws_s3_object.worker-1_worker_conf"],
      }),
      change("aws_s3_object.worker-1_worker_conf", config("alpine", "epel"), config("epel", "ubuntu")),
      change(
        "aws_iam_role_policy.worker-1_role",
        grant("s3:GetObject"),
        grant("s3:GetObject", "s3:PutObject"),
      ),
      change(
        "aws_elasticache_replication_group.database",
        { id: "database", port: 6379, auth_token: SENSITIVE },
        { id: UNKNOWN, port: 6380, auth_token: { ...SENSITIVE, changed: true } },
        { forcedBy: ["port"], createBeforeDestroy: true },
      ),
      change(`terraform_data.note[${JSON.stringify(HOSTILE)}]`, { input: { [HOSTILE]: HOSTILE } }, null, {
        reason: "delete_because_each_key",
      }),
    ],
    {
      dependencies: ["prod-network", "prod-storage"],
      certainty: "preview",
      reason: "prod-storage has yet to apply file_system_id",
      outputs: [mirrors],
    },
  );
}

/** One of every kind of thing that a report shows. */
export function richPlan(): StagePlan {
  const ssh = { stack: "prod-network", address: "aws_vpc_security_group_ingress_rule.worker_ssh" };
  const template = { stack: "prod-sync", address: "aws_launch_template.worker-1_template" };
  const blocked = stackPlan("prod-delivery", [], {
    dependencies: ["prod-network", "prod-storage"],
    certainty: "blocked",
    reason: `no hosted zone matches example.org: ${HOSTILE}`,
  });
  const state = stackPlan("state-prod", [unchanged("module.state.aws_s3_bucket.this")]);
  return stagePlan([state, network(), storage(), sync(), blocked], {
    dataAtRisk: [
      {
        stack: "prod-storage",
        address: "module.files.aws_efs_file_system.this",
        action: "replace",
        forcedBy: ["encrypted"],
      },
    ],
    findings: [
      {
        ...template,
        rule: "instance-types",
        level: "error",
        message: "m7g.large is not an allowed instance type.",
        waiver: { reason: `Load test. ${HOSTILE}`, expires: "2026-06-30", expired: false },
      },
      { ...template, rule: "quotas", level: "warning", message: "the user data is near EC2's limit." },
      {
        ...ssh,
        rule: "open-ingress",
        level: "error",
        message: "port 22 is open to the internet.",
        fix: "Reach the hosts through Session Manager.",
        waiver: { reason: "Debugging a boot.", expires: "2026-01-31", expired: true },
      },
    ],
  });
}
