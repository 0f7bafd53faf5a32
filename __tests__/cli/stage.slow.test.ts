import { existsSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shell-quote";
import { packagePath } from "../../src/support/package";
import { fixture, folderWith } from "../helpers/folders";
import { mirrorform, run, start, succeed, until, CLI } from "../helpers/run";

/** An app with no site file and no provider. `stacks` maps a name to its Terraform JSON. */
function project(stacks: Record<string, object>, files = {}) {
  const app = `
    const { App, TerraformStack } = require(${JSON.stringify(require.resolve("cdktf"))});
    const app = new App();
    for (const [name, json] of Object.entries(require("./stacks.json"))) {
      const stack = new TerraformStack(app, name);
      for (const [key, value] of Object.entries(json)) stack.addOverride(key, value);
    }
    require("fs").writeFileSync("ran", process.env.MIRRORFORM_SITE ?? "");
    app.synth();`;
  return folderWith({
    "cdktf.json": JSON.stringify({ language: "typescript", app: "node app.js" }),
    "app.js": app,
    "stacks.json": JSON.stringify(stacks),
    ...files,
  });
}
const note = (settings: object) => ({ resource: { terraform_data: { note: settings } } });
const shell = (command: string) => note({ provisioner: [{ "local-exec": { command } }] });

test("a saved plan comes with private reports, is applied without a question, and can be destroyed", async () => {
  const cwd = project({ web: note({ input: "hello" }) });
  const planned = await mirrorform(["plan", "--out", "saved", "--detailed-exitcode"], { cwd });
  expect(planned).toMatchObject({ status: 2, stdout: expect.stringContaining("terraform_data.note") });
  for (const extension of ["txt", "md", "json", "html"]) {
    const file = join(cwd, "saved", `report.${extension}`);
    expect(readFileSync(file, "utf8")).toContain("hello");
    expect(statSync(file).mode & 0o077).toBe(0);
  }

  const applied = await mirrorform(["apply", "--plan", "saved", "--json"], { cwd });
  expect(applied).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("creating terraform_data.note"),
  });
  expect(JSON.parse(applied.stdout)).toMatchObject({ stacks: [{ stack: "web", result: "applied" }] });
  expect(await mirrorform(["plan", "--detailed-exitcode"], { cwd })).toMatchObject({ status: 0 });

  expect(await mirrorform(["destroy", "--yes"], { cwd })).toMatchObject({ status: 0 });
  expect(JSON.parse(readFileSync(join(cwd, "terraform.web.tfstate"), "utf8")).resources).toEqual([]);
});

test.each(["apply", "destroy"])("%s with no terminal refuses before it runs the app", async (command) => {
  const cwd = project({ web: note({}) });
  const { status, stdout } = await mirrorform([command, "--json"], { cwd });
  expect(status).toBe(1);
  expect(JSON.parse(stdout).error.problems).toEqual([
    expect.objectContaining({ fix: "Pass --yes to go ahead." }),
  ]);
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});

describe("the question on a terminal", () => {
  async function answer(typed: string) {
    const cwd = project({ web: note({}) });
    const command = quote([process.execPath, CLI, "apply"]);
    const { child, seen, done } = start(["script", "-qec", command, "/dev/null"], { cwd, stdio: "pipe" });
    await until(() => seen.stdout.includes("[y/N]") || child.exitCode !== null, "the question");
    child.stdin.write(typed);
    return { ...(await done), isApplied: existsSync(join(cwd, "terraform.web.tfstate")) };
  }

  test("takes a yes", async () => {
    expect(await answer("yes\n")).toMatchObject({ status: 0, isApplied: true });
  });

  test.each(["\n", "yikes\n", "y\x03", "\x04"])("takes %j for a no", async (typed) => {
    const refusal = expect.stringMatching(/not approved/i);
    expect(await answer(typed)).toMatchObject({ status: 1, isApplied: false, stdout: refusal });
  });
});

test("a stack that can't be planned is exit 1, and still one report", async () => {
  const cwd = project({ web: note({ input: "${var.missing}" }) });
  const { status, stdout } = await mirrorform(["plan", "--detailed-exitcode", "--json"], { cwd });
  expect(status).toBe(1);
  expect(JSON.parse(stdout).stacks).toMatchObject([{ name: "web", status: "blocked" }]);
});

test("a failed apply is exit 1, and says why", async () => {
  const cwd = project({ web: shell("echo out of disks; exit 3") });
  const { status, stdout, stderr } = await mirrorform(["apply", "--yes", "--json"], { cwd });
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ succeeded: false, stacks: [{ result: "failed" }] });
  expect(stderr).toContain("out of disks");
});

test("Ctrl-C waits for Terraform to save its state", async () => {
  const marks = folderWith();
  const cwd = project({ web: shell(`touch "${marks}/started"; exec sleep 60`) });
  const apply = start([process.execPath, CLI, "apply", "--yes", "--json"], { cwd });
  await until(() => readdirSync(marks).length > 0 || apply.child.exitCode !== null, "the provisioner");
  apply.child.kill("SIGINT");
  const { status, stdout, stderr } = await apply.done;
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining("Stopping.") });
  expect(JSON.parse(stdout).stacks).toMatchObject([{ result: "interrupted" }]);
  expect(readFileSync(join(cwd, "terraform.web.tfstate"), "utf8")).toContain("tainted");
});

test("an app's stages are never guessed among, even with no site file", async () => {
  const cwd = project({ "state-a": {}, "a-web": {}, "state-b": {}, "b-web": {} });
  expect(await mirrorform(["destroy", "--yes"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/--stage.*a, b/),
  });
});

test("synth runs the project's app and tells it the site file, also one that --site names", async () => {
  const cwd = project({ own: {} });
  writeFileSync(join(cwd, "site.yaml"), readFileSync(fixture("sites/small.yaml")));
  const stacks = async (...flags: string[]) =>
    JSON.parse((await mirrorform(["synth", "--json", ...flags], { cwd })).stdout).stacks;
  expect(await stacks()).toEqual(["own"]);
  expect(readFileSync(join(cwd, "ran"), "utf8")).toMatch(/^\/.*site\.yaml$/);
  expect(await stacks("--site", fixture("sites/small.yaml"))).toEqual(["own"]);
  expect(readFileSync(join(cwd, "ran"), "utf8")).toBe(fixture("sites/small.yaml"));
});

test("check judges the stacks that the project's app adds, by the site's policy", async () => {
  const own = { resource: { aws_efs_file_system: { plain: { encrypted: false } } }, provider: { aws: [{}] } };
  const cwd = project({ "dev-own": own }, { "site.yaml": readFileSync(fixture("sites/small.yaml")) });
  const { status, stdout } = await mirrorform(["check", "--stage", "dev", "--json"], { cwd });
  expect(status).toBe(1);
  expect(JSON.parse(stdout).findings).toContainEqual(
    expect.objectContaining({ stack: "dev-own", address: "aws_efs_file_system.plain", level: "error" }),
  );
});

test.each([
  [["plan", "--json"], "not-found", "no cdktf.json"],
  [["plan", "--format", "json", "--nonsense"], "invalid-argument", "--nonsense"],
  [["plan", "--json", "--format", "html"], "invalid-argument", "contradicts"],
  [["hcl", "export", "--json"], "invalid-argument", "--out"],
])("%j fails with one JSON document", async (args, code, message) => {
  const { status, stdout } = await run([process.execPath, CLI, ...args], { cwd: folderWith() });
  expect(status).toBe(1);
  expect(JSON.parse(stdout).error).toMatchObject({ code, message: expect.stringContaining(message) });
});

describe("the package", () => {
  const script = (text: string) =>
    succeed([process.execPath, "-e", `const api = require(${JSON.stringify(packagePath())}); ${text}`]);

  test("loads no AWS SDK or graph layout until they are needed", async () => {
    const loaded = await script("console.log(Object.keys(require.cache).join('\\n'))");
    expect(loaded).toContain("/cdktf/");
    expect(loaded.split("\n").filter((file) => /@aws-sdk|dagre/.test(file))).toEqual([]);
  });

  test("applies a project, telling its events", async () => {
    const cwd = project({ web: note({}) });
    const lines = await script(`
      api.apply({ cwd: ${JSON.stringify(cwd)}, approve: async () => true, onEvent: ({ type }) => console.log(type) })
        .then(({ succeeded }) => console.log(succeeded))`);
    expect(lines).toMatch(/^planned$[^]*^resource-ended$[^]*^stack-ended\ntrue$/m);
  });
});

test("another command in the same folder doesn't disturb a running apply", async () => {
  const stacks = (input: string, command = "true") => ({
    base: { ...shell(command), output: { id: { value: "${terraform_data.note.id}" } } },
    web: {
      ...note({ input: [input, "${data.terraform_remote_state.base.outputs.id}"] }),
      data: {
        terraform_remote_state: {
          base: { backend: "local", config: { path: "../../../terraform.base.tfstate" } },
        },
      },
    },
  });
  const synth = `cd "$PROJECT" && cp later.json stacks.json && "${process.execPath}" "${packagePath("dist/src/cli/main.js")}" synth`;
  const cwd = project(stacks("approved", synth), { "later.json": JSON.stringify(stacks("later")) });
  const applied = await mirrorform(["apply", "--yes"], { cwd, env: { ...process.env, PROJECT: cwd } });
  expect(applied).toMatchObject({ status: 0 });
  expect(readFileSync(join(cwd, "cdktf.out/stacks/web/cdk.tf.json"), "utf8")).toContain("later");
  expect(readFileSync(join(cwd, "terraform.web.tfstate"), "utf8")).toContain("approved");
});
