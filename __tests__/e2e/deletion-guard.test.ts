import { join } from "node:path";
import { SecurityGroup } from "@cdktf/provider-aws/lib/security-group";
import { Subnet } from "@cdktf/provider-aws/lib/subnet";
import { Vpc } from "@cdktf/provider-aws/lib/vpc";
import { TerraformIterator } from "cdktf";
import { FileSystem, loadSite, PrivateBucket, StageStack, synthesize } from "../../src";
import { sandboxIsolation } from "../../src/sandbox/folder";
import { selectTarget } from "../../src/toolkit/engine/target";
import { apply } from "../../src/toolkit/engine";
import { startSandbox } from "../../src/sandbox/sandbox";
import { folderWith } from "../helpers/folders";
import { run, succeed } from "../helpers/run";
import { siteFile } from "../helpers/stacks";

// A stack of a user's own with the exported constructs, under plain Terraform. Each test goes on from the one before.
const out = folderWith();
const cwd = join(out, "stacks/dev-files");

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
  await synth();
  await succeed(["terraform", "init"], { cwd, env: sandbox.env });
  await succeed(["terraform", "apply", "-auto-approve"], { cwd, env: sandbox.env });
});
afterAll(() => sandbox.stop());

interface Edit {
  readonly files?: string | null;
  readonly bucket?: string | null;
  readonly teams?: string[];
  readonly disposable?: boolean;
  readonly overrides?: object;
}

async function synth({ files = "files", bucket = "reports", teams = ["a", "b"], ...edit }: Edit = {}) {
  const [stage] = loadSite(siteFile({ disposable: edit.disposable ?? false })).stages;
  await synthesize((app) => {
    const stack = new StageStack(app, stage, "files");
    const state = join(sandbox.env.MIRRORFORM_SANDBOX, "files.tfstate");
    stack.addOverride("terraform.backend", { s3: undefined, local: { path: state } });
    for (const [key, value] of Object.entries(edit.overrides ?? {})) stack.addOverride(key, value);
    const vpcId = new Vpc(stack, "vpc", { cidrBlock: "10.0.0.0/16" }).id;
    const subnetIds = { a: new Subnet(stack, "a", { vpcId, cidrBlock: "10.0.0.0/24" }).id };
    const securityGroupIds = [new SecurityGroup(stack, "nfs", { vpcId }).id];
    if (files) new FileSystem(stack, files, { name: "files", subnetIds, securityGroupIds });
    if (bucket) new PrivateBucket(stack, bucket, { name: "shop-reports", forceDestroy: true });
    if (teams.length === 0) return;
    const forEach = TerraformIterator.fromList(teams);
    new PrivateBucket(stack, "teams", { name: `shop-team-${forEach.key}`, forEach });
  }, out);
}

async function terraform(edit: Edit, ...args: string[]) {
  await synth(edit);
  await succeed(["terraform", "get"], { cwd, env: sandbox.env });
  const { status, stdout, stderr } = await run(["terraform", ...args, "-no-color"], {
    cwd,
    env: sandbox.env,
  });
  const refused = [...stderr.matchAll(/mirrorform_guard\["(.*)"\]\s+has\s+lifecycle\.prevent_destroy/g)];
  return { status, stdout, refused: refused.map(([, module]) => module.replaceAll("\\", "")).sort() };
}

test("a new construct id, or a key less, is refused before anything is destroyed", async () => {
  const applied = await terraform(
    { files: "shared", bucket: "results", teams: ["a"] },
    "apply",
    "-auto-approve",
  );
  expect(applied).toMatchObject({
    status: 1,
    refused: ["module.files", "module.reports", 'module.teams["b"]'],
    stdout: expect.not.stringContaining("Destroying..."),
  });
});

test("removing every construct that holds data is refused too", async () => {
  expect(await terraform({ files: null, bucket: null, teams: [] }, "apply", "-auto-approve")).toMatchObject({
    status: 1,
    refused: ["module.files", "module.reports", 'module.teams["a"]', 'module.teams["b"]'],
  });
});

test("a construct that is moved or forgotten loses nothing, and passes", async () => {
  const overrides = {
    moved: [{ from: "module.files", to: "module.shared" }],
    removed: [{ from: "module.reports", lifecycle: { destroy: false } }],
  };
  const { status, stdout } = await terraform({ files: "shared", bucket: null, overrides }, "plan");
  expect(status).toBe(0);
  expect(stdout.match(/(?<=# )\S+(?= will be destroyed)/g)).toEqual([
    expect.stringMatching(/^terraform_data\./),
  ]);
});

test("a disposable stage lets the file system go", async () => {
  const { status, stdout } = await terraform({ files: null, disposable: true }, "plan");
  expect(status).toBe(0);
  expect(stdout).toContain("module.files.aws_efs_file_system.this[0] will be destroyed");
});

test("mirrorform names the file system and not its guard, and --allow-data-loss lifts the guard", async () => {
  await synth({ files: null });
  const environment = { ...process.env };
  Object.assign(process.env, sandbox.env);
  try {
    const options = { approve: async () => true, allowDataLoss: true };
    const { succeeded, plan } = await apply(
      selectTarget(out, undefined, { isolation: sandboxIsolation() }),
      options,
    );
    expect(plan.dataAtRisk.map(({ address }) => address)).toEqual([
      "module.files.aws_efs_file_system.this[0]",
    ]);
    expect(succeeded).toBe(true);
  } finally {
    process.env = environment;
  }
});
