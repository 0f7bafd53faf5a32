import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CreateBucketCommand } from "@aws-sdk/client-s3";
import { startSandbox } from "../../src/sandbox/sandbox";
import { clients } from "../helpers/aws";
import { folderWith } from "../helpers/folders";
import { CLI, mirrorform, succeed } from "../helpers/run";

// An app that is no mirror, whose later stack has a mount target in the earlier one's subnet.
// Each test goes on from the one before.
const APP = `
  const { App, S3Backend, TerraformStack } = require(${JSON.stringify(require.resolve("cdktf"))});
  const { AwsProvider } = require(${JSON.stringify(require.resolve("@cdktf/provider-aws/lib/provider"))});
  const [Vpc, Subnet, FileSystem, MountTarget] = ${JSON.stringify(
    [
      ["vpc", "Vpc"],
      ["subnet", "Subnet"],
      ["efs-file-system", "EfsFileSystem"],
      ["efs-mount-target", "EfsMountTarget"],
    ].map(([path, name]) => [require.resolve(`@cdktf/provider-aws/lib/${path}`), name]),
  )}.map(([path, name]) => require(path)[name]);
  const { range, stops } = require("./settings.json");
  const app = new App();
  const [network, files] = ["network", "files"].map((name) => new TerraformStack(app, name));
  for (const stack of [network, files]) {
    new AwsProvider(stack, "aws", { region: "us-east-1" });
    new S3Backend(stack, { bucket: "states", key: stack.node.id, region: "us-east-1" });
  }
  const vpcId = new Vpc(network, "vpc", { cidrBlock: "10.0.0.0/16" }).id;
  const subnet = new Subnet(network, "a", { vpcId, cidrBlock: range });
  if (stops) {
    network.addOverride("action.aws_ec2_stop_instance.web.config.instance_id", stops);
    const actions = ["action.aws_ec2_stop_instance.web"];
    subnet.addOverride("lifecycle.action_trigger", { events: ["after_create"], actions });
  }
  const fileSystemId = new FileSystem(files, "shared", { encrypted: true }).id;
  new MountTarget(files, "a", { fileSystemId, subnetId: subnet.id });
  app.synth();`;
const cwd = folderWith({
  "cdktf.json": JSON.stringify({ language: "typescript", app: "node app.js" }),
  "app.js": APP,
  "settings.json": JSON.stringify({ range: "10.0.0.0/24" }),
});

let sandbox;
const command = async (...args: string[]) => {
  const { status, stdout } = await mirrorform([...args, "--json"], { cwd, env: sandbox.env });
  return { status, ...JSON.parse(stdout) };
};
const edit = (settings: object) => writeFileSync(join(cwd, "settings.json"), JSON.stringify(settings));
beforeAll(async () => {
  sandbox = await startSandbox();
  await clients(sandbox).s3.send(new CreateBucketCommand({ Bucket: "states" }));
  await succeed([process.execPath, CLI, "apply", "--yes"], { cwd, env: sandbox.env });
  edit({ range: "10.0.1.0/24", stops: "i-0123456789abcdef0" });
});
afterAll(() => sandbox.stop());

let findings;

test("replacing a subnet that a stack which is left out still uses is refused, whatever data may be lost", async () => {
  const { status, plan, stacks } = await command("apply", "--yes", "--allow-data-loss", "--app", "network");
  expect({ status, stacks }).toEqual({ status: 1, stacks: undefined });
  expect(plan.verdict.text).toContain("is refused for deleting what later stacks still use");
  ({ findings } = plan);
  expect(findings.slice(0, 1)).toMatchObject([
    {
      rule: "in-use",
      stack: "network",
      address: "aws_subnet.a",
      fix: expect.stringContaining("Nothing that holds data goes"),
    },
  ]);
});

test("an action that the plan would invoke is a warning", () => {
  expect(findings.slice(1)).toMatchObject([{ status: "warns", address: "action.aws_ec2_stop_instance.web" }]);
});

test("after the commands that the refusal gives, the change goes through and the file system stays", async () => {
  edit({ range: "10.0.1.0/24" });
  const script = findings[0].steps.join("\n").replace("npx mirrorform", `"${process.execPath}" "${CLI}"`);
  await succeed(["sh", "-ec", script], {
    cwd,
    env: { ...sandbox.env, TF_CLI_ARGS_destroy: "-auto-approve" },
  });

  const { status, plan } = await command("apply", "--yes");
  expect(status).toBe(0);
  expect(
    plan.stacks.flatMap(({ changes }) => changes.map(({ address, action }) => `${action} ${address}`)),
  ).toEqual(["replace aws_subnet.a", "create aws_efs_mount_target.a"]);
});
