import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/support/package";
import { filesIn, fixture, folderWith } from "../helpers/folders";
import { CLI, mirrorform, succeed } from "../helpers/run";
import { readStack, synth } from "../helpers/stacks";

test.each(["small", "large"])(
  "two synths of the %s site are the same bytes, wherever they run and write",
  async (name) => {
    const [one, other] = [folderWith(), folderWith()];
    const site = fixture(`sites/${name}.yaml`);
    expect(await mirrorform(["synth", "--site", site], { cwd: one })).toMatchObject({ status: 0 });
    expect(await mirrorform(["synth", "--site", site, "--out", "a b/c"], { cwd: other })).toMatchObject({
      status: 0,
    });
    expect(filesIn(join(other, "a b/c"))).toEqual(filesIn(join(one, "cdktf.out")));
  },
);

const PIECES = [
  "$",
  "${",
  "%{",
  "}",
  '"',
  "\\",
  "${TfToken[TOKEN.1]}",
  "#{TfToken[TOKEN.1]}",
  "-1.888154589708767e+289",
];
const AWKWARD = JSON.stringify({
  name: "awkward",
  mirrors: Object.fromEntries(
    PIECES.map((first, index) => [
      `m${index}`,
      { upstream: "rsync://example.org/m/", exclude: PIECES.map((second) => `/${first}${second}`) },
    ]),
  ),
  policy: { set: [{ resource: "aws_s3_object.*", path: "storage_class", value: "STANDARD_IA" }] },
  stages: { dev: { account: "123456789012", region: "us-east-1" } },
});

function outsideItsProject(example) {
  const folder = folderWith(filesIn(packagePath(example)));
  rmSync(join(folder, "cdktf.json"));
  return join(folder, "site.yaml");
}

test.each([
  ["a site with every key", () => fixture("sites/everything.yaml")],
  ["a site in China", () => fixture("sites/china.yaml")],
  ["a site with apps", () => outsideItsProject("examples/apps")],
  ["text that looks like tokens", () => join(folderWith({ "site.yaml": AWKWARD }), "site.yaml")],
])("%s gives the same stacks alone, which spares cdktf work, as through an app", async (_, file) => {
  const out = folderWith();
  const site = file();
  expect(await mirrorform(["synth", "--site", site, "--out", out])).toMatchObject({ status: 0 });
  const stacks = Object.entries(await synth(site));
  expect(stacks.length).toBeGreaterThanOrEqual(6);
  for (const [name, { json }] of stacks) expect(readStack(join(out, "stacks", name)).json).toEqual(json);
});

test("a stack that left the site leaves the output, and Terraform's own files stay", async () => {
  const out = folderWith({
    "stacks/old-sync/cdk.tf.json": "{}",
    "stacks/dev-sync/.terraform.lock.hcl": "# mine",
  });
  const { stdout } = await mirrorform([
    "synth",
    "--site",
    fixture("sites/small.yaml"),
    "--out",
    out,
    "--json",
  ]);
  expect(JSON.parse(stdout).stacks).toContain("dev-sync");
  expect(existsSync(join(out, "stacks/old-sync"))).toBe(false);
  expect(filesIn(out)["stacks/dev-sync/.terraform.lock.hcl"]).toBe("# mine");
});

test("all of a site's mistakes come at once, with exit 1, no stack trace and nothing written", async () => {
  const site =
    "name: shop\nmirrors:\n  debian: { every: 6 }\nstages:\n  dev: { account: 123456789012, region: us-est-1 }\n";
  const cwd = folderWith({ "site.yaml": site });
  const { status, stderr } = await mirrorform(["synth"], { cwd });
  expect(status).toBe(1);
  expect(stderr.trim().split("\n")).toEqual([
    expect.stringMatching(/^site.yaml:3:20: error: /),
    expect.stringMatching(/^site.yaml:5:41: error: .*us-east-1/),
  ]);
  expect(Object.keys(filesIn(cwd))).toEqual(["site.yaml"]);
});

test("bootstrap never guesses among stages", async () => {
  const { status, stderr } = await mirrorform(["bootstrap", "--yes", "--site", fixture("sites/small.yaml")]);
  expect(status).toBe(1);
  expect(stderr).toContain("--stage");
});

test("main.ts runs from a folder with no tsconfig, and gives the same stacks as the command", async () => {
  const [one, other] = [folderWith(), folderWith()];
  const env = { ...process.env, MIRRORFORM_SITE: fixture("sites/china.yaml") };
  await succeed([process.execPath, "--require", require.resolve("tsx/cjs"), packagePath("main.ts")], {
    cwd: one,
    env,
  });
  await succeed([process.execPath, CLI, "synth"], { cwd: other, env });
  expect(filesIn(join(one, "cdktf.out"))).toEqual(filesIn(join(other, "cdktf.out")));
});
