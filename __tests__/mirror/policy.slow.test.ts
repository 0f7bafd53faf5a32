import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkApp } from "../../src/aws/base/synthesize";
import { packagePath } from "../../src/support/package";
import { loadSite } from "../../src/mirror/site/load";
import { addStage } from "../../stacks/stage";
import { mirrorform } from "../helpers/run";
import { siteFile, synth } from "../helpers/stacks";

const check = async (file: string) =>
  checkApp((app) => loadSite(file).stages.forEach((stage) => addStage(app, stage)));

function site(policy: object, files: Record<string, string> = {}) {
  const file = siteFile({ policy });
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dirname(file), name)), { recursive: true });
    writeFileSync(join(dirname(file), name), text);
  }
  return file;
}

const TEMPLATE = "aws_launch_template.manager_template";
const WEAKEN = { resource: TEMPLATE, path: "metadata_options.http_tokens", value: "optional" };
const waiver = (expires: string) => ({ rule: "imdsv2", resource: TEMPLATE, reason: "Old agent", expires });

test.each([
  "site.yaml",
  ...["small", "large", "china"].map((name) => `__tests__/fixtures/sites/${name}.yaml`),
])("%s passes with no finding", async (file) =>
  expect(await check(packagePath(file))).toEqual({ findings: [], warnings: [] }),
);

test("tags, the boundary and setters reach the JSON", async () => {
  const set = [
    { resource: "aws_launch_template.*", path: "block_device_mappings.ebs.iops", value: 4000 },
    { resource: TEMPLATE, path: "monitoring[0].enabled", value: true },
    { resource: TEMPLATE, path: "description", value: "007 ${a}" },
    { resource: TEMPLATE, path: "tags.Team", value: "other" },
    { resource: "aws_autoscaling_group.manager", path: "enabled_metrics", value: ["GroupMinSize"] },
    { resource: "aws_autoscaling_group.worker_1", path: "enabled_metrics", value: ["GroupMinSize"] },
    {
      resource: "aws_autoscaling_group.worker_1",
      path: "enabled_metrics",
      value: "GroupMinSize, GroupMaxSize",
    },
  ];
  const stacks = await synth(site({ tags: { Team: "infra" }, permissionsBoundary: "org/edge", set }));
  const { json, resources } = stacks["dev-sync"];
  expect(json.provider.aws[0].default_tags[0].tags.Team).toBe("infra");
  expect(resources("aws_launch_template").manager_template).toMatchObject({
    block_device_mappings: [{ ebs: { iops: 4000 } }],
    monitoring: { enabled: true },
    description: "007 $${a}",
    tags: { Team: "infra" },
    tag_specifications: [{ tags: { Team: "infra" } }, { tags: { Team: "infra" } }],
  });
  expect(resources("aws_autoscaling_group").manager.enabled_metrics).toEqual(["GroupMinSize"]);
  expect(resources("aws_autoscaling_group").worker_1.enabled_metrics).toEqual([
    "GroupMinSize",
    "GroupMaxSize",
  ]);
  expect(resources("aws_iam_role").worker_1_role.permissions_boundary).toBe(
    "arn:aws:iam::123456789012:policy/org/edge",
  );
});

test("a setter or a waiver that matches nothing warns, with its line", async () => {
  const resource = "aws_launch_template.gone";
  const { warnings } = await check(
    site({ set: [{ ...WEAKEN, resource }], waivers: [{ ...waiver("2999-01-01"), resource }] }),
  );
  const idle = { message: expect.stringContaining("matches nothing"), at: { line: expect.any(Number) } };
  expect(warnings).toMatchObject([idle, idle]);
});

test("a waived finding stays visible and passes; once expired, it fails synth and nothing is written", async () => {
  const waived = await mirrorform([
    "check",
    "--site",
    site({ set: [WEAKEN], waivers: [waiver("2999-01-01")] }),
  ]);
  expect(waived).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Waived until 2999-01-01: Old agent"),
  });

  const file = site({ set: [WEAKEN], waivers: [waiver("2020-01-01")] });
  const out = join(dirname(file), "out");
  const expired = await mirrorform(["synth", "--site", file, "--out", out]);
  expect(expired).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("waiver expired on 2020-01-01"),
  });
  expect(existsSync(out)).toBe(false);
});

const REGO = `package logs
deny contains {"msg": "Kept too briefly.", "stack": r.stack, "address": r.address} if {
  some r in input.resources
  r.address == "aws_cloudwatch_log_group.manager_logs"
  r.values.retention_in_days < 30
}
warn contains "Never." if input.stage.name != "dev"`;

test("an organization's mutators run first, then its rules in TypeScript and Rego", async () => {
  const plugin = `
    export const mutators = [({ type, values }: any) => { if (type === "aws_cloudwatch_log_group") values.retention_in_days = 7; }];
    export const rules = [{ name: "brief", level: "warning", check({ address }: any, { get, report }: any) {
      if (address.endsWith("server_logs") && get("retention_in_days").includes(7)) report("A week.");
    } }];`;
  const file = site({ plugins: "own.ts", rego: "rego" }, { "own.ts": plugin, "rego/logs.rego": REGO });
  const { status, stdout } = await mirrorform(["check", "--site", file, "--json"]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).findings).toMatchObject([
    { rule: "brief", level: "warning", stack: "dev-delivery" },
    {
      rule: "rego.logs",
      level: "error",
      stack: "dev-sync",
      address: "aws_cloudwatch_log_group.manager_logs",
    },
  ]);
});

test("a rule cannot change what it judges", async () => {
  const plugin = `export const rules = [{ name: "meddle", check(resource: any) { Object.assign(resource.values, { name: "x" }); } }];`;
  const { status, stderr } = await mirrorform([
    "check",
    "--site",
    site({ plugins: "own.ts" }, { "own.ts": plugin }),
  ]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/own.ts failed in meddle.*(read only|not extensible)/);
});

test("Rego that doesn't compile is an error, not a pass", async () => {
  await expect(check(site({ rego: "rego" }, { "rego/a.rego": "package a\ndeny {{" }))).rejects.toThrow(
    /Conftest failed.*a.rego/s,
  );
});
