import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../../src/support/package";
import { OLDEST_NODE } from "../../../src/support/versions";
import { writeLauncher } from "../../../src/support/programs";
import { repository, siteText } from "../../mirror/site/blueprint/support";
import { filesIn, folderWith } from "../../helpers/folders";
import { CLI, mirrorform, run } from "../../helpers/run";
import { siteFile } from "../../helpers/stacks";
import { doctor, found, withoutCredentials } from "./support";

const env = withoutCredentials(process.env);

/** A folder of programs that print these lines, whatever they are asked. */
function programs(lines: Record<string, string>) {
  const folder = folderWith();
  for (const [name, line] of Object.entries(lines))
    writeLauncher(join(folder, name), ["/bin/sh", "-c", 'echo "$0"', line]);
  return folder;
}

/** Every command keeps its compiled code there. */
const addedTo = (cache: string) => readdirSync(cache).filter((name) => name !== "code");

function onNode(version: string) {
  const pretend = `Object.defineProperty(process.versions, "node", { value: "${version}" });`;
  return { ...env, NODE_OPTIONS: `--require ${join(folderWith({ "node.js": pretend }), "node.js")}` };
}

test("outside a project and with no credentials, doctor finds the programs and passes", async () => {
  const { ok, checks } = await doctor([], env);
  expect(ok).toBe(true);
  expect(checks).toMatchObject({
    node: found("ok", process.versions.node),
    terraform: { result: "ok", message: expect.stringMatching(/^(Terraform|OpenTofu) 1\.\d+\.\d+$/) },
    git: found("ok"),
    sandbox: found("ok"),
    site: found("skipped", "no site.yaml", "mirrorform init"),
    credentials: found("warning", "Could not load credentials", "AWS_PROFILE"),
  });
});

test("on a bare machine it reports all that is missing, each with its fix, and writes nothing", async () => {
  const site =
    "name: Shop!\nmirrors: [debain]\nstages: { dev: { account: 123456789012, region: us-east-1 } }\n";
  const cwd = folderWith({ "site.yaml": site, "cdktf.json": "{}", "package.json": "{}" });
  const [before, cache] = [filesIn(cwd), folderWith()];
  const bare = {
    ...env,
    PATH: folderWith(),
    MIRRORFORM_CACHE: cache,
    MIRRORFORM_TOOLS: "path",
    NODE_PATH: "",
  };
  const { ok, all, checks } = await doctor([], bare, cwd);
  expect(ok).toBe(false);
  expect(checks).toMatchObject({
    terraform: found("failed", "not found", "Install Terraform 1.10"),
    cdktf: found("failed", "not installed", "npm install"),
    git: found("warning", "not found", "Install git"),
    sandbox: found("warning", "python with moto", "micromamba"),
  });
  expect(all.filter(({ name }) => name === "site")).toMatchObject([
    found("failed", "site.yaml:1:"),
    found("failed", "site.yaml:2:", "debian"),
  ]);
  expect([filesIn(cwd), addedTo(cache)]).toEqual([before, []]);
});

test("it neither installs the sandbox's programs nor fetches a blueprint", async () => {
  const { url } = repository({ "base.yaml": "mirrors: [debian]\n" });
  const cwd = folderWith({ "site.yaml": siteText("", `${url}//base.yaml?ref=v1`) });
  const warm = { ...env, MIRRORFORM_CACHE: folderWith() };
  expect(await mirrorform(["blueprint", "update", "--yes"], { cwd, env: warm })).toMatchObject({ status: 0 });
  expect((await doctor([], warm, cwd)).checks["dev credentials"]).toMatchObject(found("failed"));

  const cache = folderWith();
  const cold = { ...env, MIRRORFORM_CACHE: cache, MIRRORFORM_TOOLS: "", PATH: programs({ micromamba: "" }) };
  expect((await doctor([], cold, cwd)).checks).toMatchObject({
    sandbox: found("ok", "will install its programs with micromamba"),
    site: found("skipped", "yet to be fetched", "mirrorform check"),
  });
  expect(addedTo(cache)).toEqual([]);
});

test("a stage that cannot sign in fails, and the text says how to mend that and what was skipped", async () => {
  const { status, stdout } = await mirrorform(["doctor", "--site", siteFile()], { env });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^failed +dev credentials +Can't sign in to AWS.*\n +Set AWS_PROFILE/m);
  expect(stdout).toMatch(/^skipped +dev state +Mend the credentials first/m);
});

describe("an unsupported Node", () => {
  test("below the package's engines is refused with the fix", async () => {
    expect(JSON.parse(readFileSync(packagePath("package.json"), "utf8")).engines.node).toBe(
      `>=${OLDEST_NODE}`,
    );
    const { status, stderr } = await run([process.execPath, CLI, "--help"], { env: onNode("20.18.3") });
    expect(status).toBe(1);
    expect(stderr).toMatch(
      /^error: mirrorform needs Node 20.19 or later, and .* is 20.18.3. Install Node 22/,
    );
  });

  test("meets no syntax newer than Node 12's on its way to that message", async () => {
    const { Linter } = await import("eslint");
    const languageOptions = { ecmaVersion: 2019, sourceType: "commonjs" } as const;
    const text = readFileSync(CLI, "utf8").replace(/^#!.*/, "");
    expect(new Linter().verify(text, { languageOptions })).toEqual([]);
  });

  test("that only the cdktf command fails on gets a warning", async () => {
    const { ok, checks } = await doctor([], onNode("24.1.0"));
    expect([ok, checks.cdktf]).toMatchObject([true, found("warning", "doesn't start on Node 24", "Node 22")]);
  });
});

test.each([
  ["plan", { terraform: "Terraform v1.9.8" }, "terraform", "Terraform 1.9.8 is too old."],
  ["drift", { tofu: "OpenTofu v1.8.5" }, "tofu", "OpenTofu 1.8.5 is too old."],
  ["plan", {}, "terraform", "Can't run terraform: it was not found."],
])("%s with %j stops before any stack, with one message", async (command, lines, program, message) => {
  const app = `
    const { App, TerraformStack } = require(${JSON.stringify(require.resolve("cdktf"))});
    const app = new App();
    for (const name of ["one", "two"]) new TerraformStack(app, name);
    app.synth();`;
  const cwd = folderWith({
    "cdktf.json": JSON.stringify({ app: `"${process.execPath}" app.js` }),
    "app.js": app,
  });
  const { status, stderr } = await mirrorform([command], {
    cwd,
    env: { ...env, PATH: programs(lines), TERRAFORM_BINARY_NAME: program },
  });
  expect(status).toBe(1);
  expect(stderr.trim().split("\n")).toEqual([
    expect.stringContaining(`error: ${message} Install Terraform 1.10`),
  ]);
});
