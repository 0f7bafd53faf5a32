import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cdktfApp } from "../../helpers/apps";
import { filesIn } from "../../helpers/folders";
import { mirrorform, run, succeed } from "../../helpers/run";

const SHOP = `
  const stack = new TerraformStack(app, "shop");
  const replicas = new TerraformVariable(stack, "replicas", { type: "number", default: 1 });
  new TerraformResource(stack, "node", { terraformResourceType: "terraform_data", count: replicas.numberValue });`;

const json = async (args, cwd) => JSON.parse((await mirrorform([...args, "--json"], { cwd })).stdout);
const nodes = (cwd) =>
  JSON.parse(readFileSync(join(cwd, "terraform.shop.tfstate"), "utf8")).resources[0].instances;

test("after cdktf has deployed with the project's variable files, a plan and the exported HCL change nothing", async () => {
  const names = ["one", "two", "three", "four"];
  const cwd = cdktfApp(
    `${SHOP} for (const name of ${JSON.stringify(names)})
      new TerraformOutput(stack, name + "_is", { value: new TerraformVariable(stack, name, { default: "" }).value });`,
    {
      "terraform.tfvars":
        '\uFEFF# saved on Windows\r\nreplicas = 3\r\none = "tfvars"\r\ntwo = "tfvars"\r\nunused = 1\r\n',
      "terraform.tfvars.json": '{ "two": "${json}", "three": "json" }',
      "a.auto.tfvars": 'three = <<-EOT\n  a\n  EOT\nfour = "a"',
      "b.auto.tfvars": 'three = "b"',
      "c.auto.tfvars.json": '{ "four": { "c": [1, null] } }',
      ".hidden.auto.tfvars": 'one = "hidden"',
    },
  );
  const env = { ...process.env, CHECKPOINT_DISABLE: "1", DISABLE_VERSION_CHECK: "true" };
  await succeed(["cdktf", "deploy", "--auto-approve", "--skip-provider-lock"], { cwd, env });
  expect(nodes(cwd)).toHaveLength(3);

  expect(await mirrorform(["plan", "--detailed-exitcode"], { cwd })).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/tfvars:5:\d+: warning: No stack declares the variable "unused"/),
  });
  const exported = await json(["hcl", "export", "cdktf.out", "--out", "hcl", "--verify"], cwd);
  expect(exported.verdicts).toEqual([{ stack: "shop", status: "same" }]);
  await succeed(["terraform", "-chdir=hcl/shop", "init"], { cwd });
  await succeed(["terraform", "-chdir=hcl/shop", "plan", "-detailed-exitcode"], { cwd });
});

test("--var wins over --var-file, and that over the project's files, in stacks that have the variable", async () => {
  const cwd = cdktfApp(`${SHOP} new TerraformOutput(new TerraformStack(app, "other"), "x", { value: 1 });`, {
    "terraform.tfvars": "replicas = 2",
    "big.json": '{ "replicas": 4 }',
  });
  const apply = (...flags) => mirrorform(["apply", "--yes", "--changed", ...flags], { cwd });
  expect(await apply("--var", "replicas=5", "--var-file", "big.json")).toMatchObject({ status: 0 });
  expect(nodes(cwd)).toHaveLength(5);
  await apply("--var-file", "big.json");
  expect(nodes(cwd)).toHaveLength(4);
  await apply();
  expect(nodes(cwd)).toHaveLength(2);
  expect((await apply()).stdout).toContain("Nothing has changed");
});

test("a saved plan keeps its variables for the stacks that are planned again, and drift and destroy take them too", async () => {
  const cwd = cdktfApp(
    `const [base, shop] = ["base", "shop"].map((name) => new TerraformStack(app, name));
    const id = new TerraformResource(base, "id", { terraformResourceType: "terraform_data" }).getStringAttribute("id");
    const label = new TerraformVariable(shop, "label", { type: "string" });
    new TerraformResource(shop, "node", { terraformResourceType: "terraform_data" }).addOverride("input", [id, label.value]);`,
  );
  const label = 'a=b "c" ${d}';
  await mirrorform(["plan", "--out", "saved", "--var", `label=${label}`], { cwd });
  await succeed(["git", "init"], { cwd });
  expect(await succeed(["git", "add", "--dry-run", "saved"], { cwd })).not.toContain("mirrorform.plan");
  expect((await mirrorform(["apply", "--plan", "saved", "--var", "label=x"], { cwd })).stderr).toContain(
    "as it was made",
  );
  expect(await mirrorform(["apply", "--plan", "saved"], { cwd })).toMatchObject({ status: 0 });
  expect(readFileSync(join(cwd, "terraform.shop.tfstate"), "utf8")).toContain(JSON.stringify(label));

  writeFileSync(join(cwd, "x.auto.tfvars"), 'label = "x"');
  expect(await mirrorform(["drift"], { cwd })).toMatchObject({ status: 0 });
  expect(await mirrorform(["destroy", "--yes"], { cwd })).toMatchObject({ status: 0 });
});

test.each([
  [["--var", "replica=2"], 'No stack declares the variable "replica". Did you mean "replicas"?'],
  [["--var", "hunter2"], "Write --var NAME=VALUE."],
  [["--var-file", "absent.tfvars"], "absent.tfvars: error: There is no such file."],
  [["--var-file", "broken.tfvars"], "broken.tfvars:2"],
  [["--var-file", "typo.tfvars"], /typo.tfvars:1:\d+: error: .* "replica". Did you mean "replicas"\?/],
])("plan %j says what is wrong", async (flags, message) => {
  const cwd = cdktfApp(SHOP, { "broken.tfvars": '\nreplicas = "hunter2', "typo.tfvars": "replica = 4" });
  const { status, stdout, stderr } = await mirrorform(["plan", ...flags], { cwd });
  expect(stdout + stderr).toMatch(message);
  expect(status).toBe(1);
  expect(stdout + stderr).not.toContain("hunter2");
});

test("an export holds no sensitive value, and can't be planned with the default in its place", async () => {
  const cwd = cdktfApp(
    `${SHOP} const password = new TerraformVariable(stack, "password", { default: "unset", sensitive: true });
    new TerraformOutput(stack, "word", { value: password.value, sensitive: true });`,
    { "terraform.tfvars": 'password = "hunter2"' },
  );
  await mirrorform(["synth"], { cwd });
  const exported = await json(
    ["hcl", "export", "cdktf.out", "--out=hcl", "--verify", "--var=replicas=2"],
    cwd,
  );
  expect(exported).toMatchObject({
    verdicts: [{ status: "same" }],
    warnings: [{ message: expect.stringContaining("password is sensitive") }],
  });
  expect(JSON.stringify([exported, filesIn(join(cwd, "hcl"))])).not.toContain("hunter2");
  await succeed(["terraform", "-chdir=hcl/shop", "init"], { cwd });
  const plan = (...flags) =>
    run(["terraform", "-chdir=hcl/shop", "plan", "-input=false", "-no-color", ...flags], { cwd });
  expect((await plan()).stderr).toContain("No value for required variable");
  expect((await plan("-var=password=x")).stdout).toContain("2 to add");
});
