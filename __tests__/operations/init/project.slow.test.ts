import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shell-quote";
import { packagePath } from "../../../src/support/package";
import { loadSite } from "../../../src/mirror/site/load";
import { filesIn, folderWith } from "../../helpers/folders";
import { CLI, mirrorform, start, succeed, until } from "../../helpers/run";
import { linkDependencies } from "./support";

const init = (cwd: string, ...args: string[]) => mirrorform(["init", ...args], { cwd });
const FILES = [".gitignore", "cdktf.json", "main.ts", "package.json", "site.yaml", "tsconfig.json"];

test("with no terminal, the defaults make a site for the sandbox, named after its folder", async () => {
  const cwd = folderWith();
  const { status, stdout } = await init(cwd, "My Mirror", "--json");
  expect(status).toBe(0);
  expect(JSON.parse(stdout).created.sort()).toEqual(FILES.map((name) => join("My Mirror", name)));
  const files = filesIn(join(cwd, "My Mirror"));
  expect(JSON.parse(files["package.json"]).dependencies.mirrorform).toBe(`file:${packagePath()}`);
  const { name, stages } = loadSite(join(cwd, "My Mirror/site.yaml"));
  expect(name).toBe("my-mirror");
  expect(stages).toMatchObject(["dev", "prod"].map((name) => ({ name, account: "123456789012" })));
});

test.each([
  ["a new project", {}],
  ["a package of ES modules", { "package.json": '{ "type": "module" }' }],
])("cdktf synthesizes %s", async (_, files) => {
  const cwd = folderWith(files);
  await init(cwd, "--name", "example");
  linkDependencies(cwd);
  await succeed(["node_modules/.bin/cdktf", "synth"], { cwd });
  expect(existsSync(join(cwd, "cdktf.out/stacks/prod-delivery/cdk.tf.json"))).toBe(true);
});

test("a syntax error in main.ts is the first thing said", async () => {
  const cwd = folderWith();
  await init(cwd, "--name", "example");
  linkDependencies(cwd);
  writeFileSync(join(cwd, "main.ts"), "const x = ;\n");
  const { stderr } = await mirrorform(["synth"], { cwd });
  expect(stderr).toMatch(/failed:\nError: Transform failed.*\n.*main\.ts:1:10: ERROR: Unexpected ";"/);
});

test("each flag reaches the site, even where YAML would read it as something else", async () => {
  const cwd = folderWith();
  const flags = "--name null --account 012345678901 --region eu-west-1 --domain m.example.org".split(" ");
  expect((await init(cwd, ...flags, "--mirrors", "epel, debian,epel ")).status).toBe(0);
  expect(loadSite(join(cwd, "site.yaml")).stages[1]).toMatchObject({
    site: "null",
    account: "012345678901",
    region: "eu-west-1",
    domain: { name: "m.example.org", zone: "example.org" },
    mirrors: [{ name: "debian" }, { name: "epel" }],
  });
});

test.each([
  [["--region", "us-esat-1"], "us-east-1"],
  [["--account", "1234"], "12 digits"],
  [["--mirrors", "debain"], "debian"],
  [["--mirrors", ""], "at least one"],
  [["--name", "a\nbudget: 1"], "control or invisible"],
  [["--domain", "m.example.org", "--zone", "example.com"], "not in the zone"],
  [["--zone", "example.org"], "--domain"],
  [["--region", "cn-north-1"], "iamCertificateId"],
  [["--workflow", "--branch", "${{ secrets }}"], "can't name the branch"],
])("%j is refused, and nothing is written", async (flags, hint) => {
  const cwd = folderWith();
  expect(await init(cwd, "new", ...flags)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(hint),
  });
  expect(existsSync(join(cwd, "new"))).toBe(false);
});

describe("in a folder that has files", () => {
  test("none is overwritten, and the user hears what that leaves to do", async () => {
    const files = { "main.ts": "// mine", ".gitignore": "/node_modules\r\n", "tsconfig.json": "{}" };
    const cwd = folderWith(files);
    const { status, stderr } = await init(cwd);
    expect(status).toBe(0);
    expect(filesIn(cwd)).toMatchObject(files);
    expect(stderr).toMatch(/main.ts: warning[^]*\.gitignore: warning.*Add cdktf.out\//);
  });

  test("a second run changes nothing, whatever its flags", async () => {
    const cwd = folderWith();
    await init(cwd, "--workflow");
    const before = filesIn(cwd);
    const { stdout, stderr } = await init(cwd, "--workflow", "--name", "other", "--json");
    expect(JSON.parse(stdout)).toMatchObject({ created: [], updated: [] });
    expect(stderr).toContain("were not used");
    expect(stderr).not.toContain("differs");
    expect(filesIn(cwd)).toEqual(before);
  });

  test("a link that leads nowhere is not written through", async () => {
    const cwd = folderWith();
    symlinkSync("elsewhere", join(cwd, "main.ts"));
    expect((await init(cwd)).status).toBe(0);
    expect(existsSync(join(cwd, "elsewhere"))).toBe(false);
  });

  test.each([
    ["a broken package.json", { "package.json": '{\n  "name": }' }, "package.json:2"],
    ["dependencies that are a list", { "package.json": '{ "dependencies": [] }' }, "not an object"],
    ["a broken site file", { "site.yaml": "name: example" }, "site.yaml:1"],
    ["a file where a folder must go", { ci: "", "package.json": "{}" }, "ci"],
  ])("%s leaves all as it was", async (_, files, hint) => {
    const cwd = folderWith(files);
    expect(await init(cwd, "--workflow")).toMatchObject({ status: 1, stderr: expect.stringContaining(hint) });
    expect(filesIn(cwd)).toEqual(files);
  });

  test("package.json keeps its layout and its versions, and gains only what it lacks", async () => {
    const mine = { name: "mine", devDependencies: { mirrorform: "file:../m.tgz", tsx: "4.0.0" } };
    const layout = (value) => `\uFEFF${JSON.stringify(value, null, "\t")}\n`.replaceAll("\n", "\r\n");
    const cwd = folderWith({ "package.json": layout(mine) });
    await init(cwd);
    const text = readFileSync(join(cwd, "package.json"), "utf8");
    const manifest = JSON.parse(text.slice(1));
    expect(text).toBe(layout(manifest));
    expect(manifest).toMatchObject(mine);
    expect(Object.keys(manifest.dependencies)).toEqual([
      "@cdktf/provider-aws",
      "cdktf",
      "cdktf-cli",
      "constructs",
    ]);
  });
});

describe("on a terminal", () => {
  async function converse(cwd: string, exchanges: [string, string][]) {
    const command = quote([process.execPath, CLI, "init", "--account", "210987654321"]);
    const { child, seen, done } = start(["script", "-qec", command, "/dev/null"], { cwd, stdio: "pipe" });
    for (const [question, answer] of exchanges) {
      await until(() => seen.stdout.includes(question) || child.exitCode !== null, question);
      child.stdin.write(answer);
    }
    return done;
  }

  test("it asks what no flag has said, and asks again after a mistake", async () => {
    const cwd = folderWith();
    const { status, stdout } = await converse(cwd, [
      ["Name of the site", "campus\n"],
      ["AWS region", "eu-wset-1\n"],
      ["error", "eu-west-1\n"],
      ["Mirrors", "\n"],
      ["Domain of production", "mirror.example.org\n"],
      ["hosted zone", "\n"],
      ["GitHub Actions", "y\n"],
    ]);
    expect(status).toBe(0);
    expect(stdout).not.toContain("the sandbox's)");
    expect(loadSite(join(cwd, "site.yaml")).stages[1]).toMatchObject({
      account: "210987654321",
      region: "eu-west-1",
      domain: { zone: "example.org" },
    });
    expect(existsSync(join(cwd, ".github/workflows/mirrorform-campus.yml"))).toBe(true);
  });

  test.each(["\x03", "\x04"])("%j at a question writes nothing", async (key) => {
    const cwd = folderWith();
    const { status, stdout } = await converse(cwd, [["Name of the site", key]]);
    expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringContaining("nothing was changed") });
    expect(filesIn(cwd)).toEqual({});
  });
});
