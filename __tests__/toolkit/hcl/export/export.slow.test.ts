import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exportHcl, verifyExport } from "../../../../src/toolkit/hcl/export";
import { filesIn, fixture, folderWith } from "../../../helpers/folders";
import { succeed } from "../../../helpers/run";

const stack = (json: object, files = {}) => folderWith({ "cdk.tf.json": JSON.stringify(json), ...files });

test.each(readdirSync(fixture("hcl")).filter((name) => !name.startsWith("aws-")))(
  "%s is formatted and plans the same, leaving its folder untouched",
  async (name) => {
    const [from, out] = [folderWith(), folderWith()];
    cpSync(fixture("hcl", name), from, { recursive: true });
    const hasState = existsSync(join(from, "before.tfstate"));
    if (hasState) cpSync(join(from, "before.tfstate"), join(from, "terraform.tfstate"));
    const before = filesIn(from);
    expect(await verifyExport(await exportHcl({ from, out }))).toEqual([
      { stack: expect.anything(), status: "same" },
    ]);
    await succeed(["terraform", "fmt", "-check", "-diff", out]);
    if (hasState)
      expect(await verifyExport(await exportHcl({ from, out, rename: true }))).toMatchObject([
        { status: "same" },
      ]);
    expect(filesIn(from)).toEqual(before);
  },
);

test("verify finds changed values, dependencies and commands, and shows no secret", async () => {
  const provisioner = { "local-exec": { command: "echo one" } };
  const from = stack({
    resource: {
      terraform_data: { a: { input: "one", depends_on: ["terraform_data.b"], provisioner }, b: {} },
    },
    output: { secret: { value: "hunter2", sensitive: true } },
  });
  const out = folderWith();
  const result = await exportHcl({ from, out });
  for (const [name, text] of Object.entries(filesIn(out)))
    writeFileSync(
      join(out, name),
      text
        .replaceAll('one"', 'two"')
        .replace("hunter2", "hunter3")
        .replace(/depends_on.*/, ""),
    );
  const text = JSON.stringify(await verifyExport(result));
  for (const place of ["a: after.input", "a: depends_on", "provisioners[0].command", "output.secret"])
    expect(text).toContain(place);
  expect(text).not.toContain("hunter");
});

test("a stack that can't be planned is never called the same", async () => {
  const result = await exportHcl({ from: stack({ variable: { needed: {} } }), out: folderWith() });
  expect(await verifyExport(result)).toMatchObject([
    { status: "unplannable", reason: expect.stringContaining("needed") },
  ]);
});

test("modules outside the stack come along with those that they call", async () => {
  const root = folderWith({
    "app/cdk.tf.json": JSON.stringify({ module: { a: { source: "../lib/a" } } }),
    "lib/a/main.tf": 'module "b" {\n  source = "../../shared/b"\n}\n',
    "shared/b/main.tf": 'resource "terraform_data" "this" {}\n',
  });
  const result = await exportHcl({ from: join(root, "app"), out: folderWith() });
  expect(result.stacks[0].files).toContain("modules/b/main.tf");
  expect(await verifyExport(result)).toMatchObject([{ status: "same" }]);
});

test("a value that differs on every plan is named, and hides no other difference", async () => {
  // Each plan runs in a folder of its own, so no two hash alike.
  const from = stack({
    resource: { terraform_data: { a: { input: { fresh: "${md5(path.cwd)}", fixed: "one" } } } },
  });
  const result = await exportHcl({ from, out: folderWith() });
  expect(await verifyExport(result)).toMatchObject([
    { status: "same", unstable: ["terraform_data.a: after.input.fresh"] },
  ]);
  const main = join(result.stacks[0].folder, "main.tf");
  writeFileSync(main, readFileSync(main, "utf8").replace("one", "two"));
  expect(await verifyExport(result)).toMatchObject([
    { status: "different", differences: [{ where: "terraform_data.a: after.input.fixed" }] },
  ]);
});
