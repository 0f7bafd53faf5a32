import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cdktfApp } from "../../helpers/apps";
import { mirrorform, succeed } from "../../helpers/run";

const BUCKET = `const bucket = new TerraformResource(new TerraformStack(app, "shop"), "bucket", { terraformResourceType: "terraform_data" });`;

test("an app is synthesized as cdktf does it: with its local modules and context, and without TF_VAR_*", async () => {
  const cwd = cdktfApp(
    `const stack = new TerraformStack(app, "shop");
    const variables = { seen: [process.env.TF_VAR_secret ?? "none", ...["a", "b"].map((key) => app.node.tryGetContext(key) ?? "none")] };
    new TerraformHclModule(stack, "local", { source: "./local", variables });`,
    { "local/main.tf": 'variable "seen" {}', ".gen/bindings.ts": "" },
    { terraformModules: [{ name: "local", source: "./local" }, "a/b/aws"], context: { a: "file" } },
  );
  const env = {
    ...process.env,
    CHECKPOINT_DISABLE: "1",
    DISABLE_VERSION_CHECK: "true",
    TF_VAR_secret: "hunter2",
    CDKTF_CONTEXT_JSON: '{ "a": "shell", "b": "shell" }',
  };
  await succeed(["cdktf", "synth", "--output", "theirs"], { cwd, env });
  expect(await mirrorform(["synth", "--out", "ours"], { cwd, env })).toMatchObject({ status: 0 });
  const [ours, theirs] = ["ours", "theirs"].map((out) =>
    readFileSync(join(cwd, out, "stacks/shop/cdk.tf.json"), "utf8"),
  );
  expect(ours).toBe(theirs);
  expect(JSON.parse(ours).module.local.seen).toEqual(["none", "file", "none"]);
});

test("a construct's warning is printed, and is in every report", async () => {
  const cwd = cdktfApp(
    `${BUCKET} Annotations.of(bucket).addWarning("it has no logging"); Annotations.of(bucket).addInfo("it is new");`,
  );
  const { status, stderr } = await mirrorform(["plan", "--out", "saved"], { cwd });
  expect(status).toBe(0);
  expect(stderr).toContain("warning: shop/bucket: it has no logging\ninfo: shop/bucket: it is new");
  for (const extension of ["txt", "md", "json", "html"])
    expect(readFileSync(join(cwd, "saved", `report.${extension}`), "utf8")).toContain("it has no logging");
  expect((await mirrorform(["check"], { cwd })).stdout).toContain("1 warning");
});

test("a construct's error stops the run", async () => {
  const cwd = cdktfApp(`${BUCKET} Annotations.of(bucket).addError("it is public");`);
  expect(await mirrorform(["apply", "--yes"], { cwd })).toMatchObject({
    status: 1,
    stderr: "error: shop/bucket: it is public\n",
  });
});
