// Any app as a module. These use only what is built into Terraform, so they really apply.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { cdktfApp } from "../../../helpers/apps";
import { filesIn, folderWith } from "../../../helpers/folders";
import { mirrorform, succeed } from "../../../helpers/run";

const DATA = `const data = (scope, id, input, more = {}) => {
  const made = new TerraformResource(scope, id, { terraformResourceType: "terraform_data", ...more });
  made.addOverride("input", input);
  return made;
};`;

async function synthesized(code: string, files = {}) {
  const cwd = cdktfApp(DATA + code, files);
  await succeed(["node", "app.js"], { cwd });
  return cwd;
}
const exportIn = (cwd, ...args) =>
  mirrorform(["hcl", "export", "cdktf.out", "--module", "--out", "shop", ...args], { cwd });

/** Applies a root somewhere else that calls the module, and gives the module's outputs. */
async function call(module: string, inputs = "") {
  const cwd = folderWith();
  const source = `source = "${relative(cwd, module)}"`;
  writeFileSync(
    join(cwd, "main.tf"),
    `module "it" {\n${source}\n${inputs}\n}\noutput "all" {\n  value = module.it\n  sensitive = true\n}\n`,
  );
  for (const args of [["init"], ["apply", "-auto-approve"], ["plan", "-detailed-exitcode"]])
    await succeed(["terraform", ...args], { cwd });
  return { cwd, outputs: JSON.parse(await succeed(["terraform", "output", "-json", "all"], { cwd })) };
}

describe("a stage of two stacks", () => {
  let cwd, result;
  beforeAll(async () => {
    cwd = await synthesized(
      `for (const stage of ["dev", "prod"]) {
        const base = new TerraformStack(app, "base-" + stage);
        new TerraformVariable(base, "size", { type: "number", default: 1 });
        const queue = data(base, "queue", { name: "acme-orders", wait: 30, zones: ["a", "b"], size: "\${var.size}", at: "10.30.0.0" });
        data(base, "slow", "x", { provisioners: [{ type: "local-exec", command: "sleep 1 && touch made" }] });
        new TerraformOutput(base, "name", { value: queue.getStringAttribute("output") });
        new TerraformOutput(base, "secret", { value: "hush", sensitive: true });

        const web = new TerraformStack(app, "web-" + stage);
        new TerraformVariable(web, "size", { type: "string", default: "small" });
        const asset = new TerraformAsset(web, "page", { path: __dirname + "/page.txt" });
        data(web, "later", "x", { provisioners: [{ type: "local-exec", command: "test -f made && cp " + asset.path + " copy" }] });
        const site = data(web, "site", { queue: queue.getStringAttribute("output.name"), size: "\${var.size}", page: Fn.file(asset.path), key: "acme/" + stage, company: "acmeville" });
        new TerraformOutput(web, "name", { value: site.getStringAttribute("output") });
      }`,
      { "page.txt": "hello" },
    );
    const variables = ["team=acme", "wait=30"].flatMap((each) => ["--variable", each]);
    result = await exportIn(cwd, "--stage", "prod", ...variables, "--describe", "team=Who | owns it");
  });

  test("becomes a formatted module that holds no backend, state or path of the app's", async () => {
    expect(result).toMatchObject({ status: 0, stderr: "" });
    await succeed(["terraform", "fmt", "-check", "-recursive", "-diff", "shop"], { cwd });
    const files = { ...filesIn(join(cwd, "shop")), ".mirrorform-export.json": "" };
    expect(Object.values(files).join("\n")).not.toMatch(new RegExp(`backend "|remote_state|tfstate|${cwd}`));
    expect(files["README.md"]).toContain('| `team` | Who \\| owns it | `string` | `"acme"` |');
    expect(files["README.md"]).toContain(
      "| `wait` | Used in terraform_data.queue.input. | `number` | `30` |",
    );
  });

  test("its example gives what the stacks gave", async () => {
    const example = { cwd: join(cwd, "shop/examples/basic") };
    await succeed(["terraform", "init"], example);
    await succeed(["terraform", "apply", "-auto-approve"], example);
    const outputs = JSON.parse(await succeed(["terraform", "output", "-json"], example));
    expect(outputs).toMatchObject({
      base_name: { value: { name: "acme-orders", wait: 30, size: 1 } },
      web_name: { value: { queue: "acme-orders", size: "small" }, sensitive: false },
      secret: { sensitive: true },
    });
  });

  test("a caller sets its variables, its files are found, and its parts are made in the stacks' order", async () => {
    const called = await call(
      join(cwd, "shop"),
      'team = "other"\nwait = 5\nbase_size = 2\nweb_size = "large"',
    );
    expect(called.outputs).toEqual({
      base_name: { name: "other-orders", wait: 5, zones: ["a", "b"], size: 2, at: "10.30.0.0" },
      web_name: {
        queue: "other-orders",
        size: "large",
        page: "hello",
        key: "other/prod",
        company: "acmeville",
      },
      secret: "hush",
    });
    expect(readFileSync(join(called.cwd, "copy"), "utf8")).toBe("hello");
  });

  test("one stack alone asks for what it read from the other", async () => {
    const args = ["hcl", "export", "cdktf.out/stacks/web-dev", "--module", "--out", "web"];
    expect(await mirrorform(args, { cwd })).toMatchObject({ status: 0 });
    const input = "base_dev_queue_output_name";
    expect(readFileSync(join(cwd, "web/README.md"), "utf8")).toContain(`variable "${input}"`);
    writeFileSync(join(cwd, "web/examples/basic/terraform.tfvars"), `${input} = "given"`);
    await succeed(["terraform", "init"], { cwd: join(cwd, "web/examples/basic") });
    expect(await succeed(["terraform", "plan"], { cwd: join(cwd, "web/examples/basic") })).toContain(
      '"given"',
    );
  });

  test("an export that would move its callers' resources to other parts is refused", async () => {
    const alone = await mirrorform(
      ["hcl", "export", "cdktf.out/stacks/web-prod", "--module", "--out", "shop"],
      { cwd },
    );
    expect(alone.stderr).toContain("has the parts base and web, and this one would have no parts");
    expect((await exportIn(cwd)).stderr).toContain("would have the parts base_dev");
  });

  test.each([
    [["--variable", "x=nowhere"], 'No argument holds "nowhere"'],
    [["--variable", "count=acme"], "allows no variable of this name"],
    [["--variable", "size=acme"], "has a variable of this name already"],
    [["--variable", "x=terraform_data.site.input"], "This argument is computed"],
    [["--variable", "team=acme", "--describe", "teem=x"], "team"],
    [["--variable", "a=acme", "--variable", "b=acme"], "names the same value"],
    [["--account", "111111111111", "--account", "222222222222"], "only once"],
    [["--account", "12"], "12 digits"],
    [["--verify"], "cannot be used with"],
  ])("%j is refused, and the module stays as it was", async (args, message) => {
    const before = filesIn(join(cwd, "shop"));
    const { status, stderr } = await exportIn(cwd, "--stage", "prod", ...args);
    expect([status > 0, stderr]).toEqual([true, expect.stringContaining(message)]);
    expect(filesIn(join(cwd, "shop"))).toEqual(before);
  });
});

test("an argument that is named by its address becomes a variable of its type, and text stays text", async () => {
  const cwd = await synthesized(`
    const stack = new TerraformStack(app, "shop");
    const inputs = { flag: true, names: ["a", "$\${b}"], mixed: { on: false, most: 2 } };
    for (const [id, input] of Object.entries(inputs)) new TerraformOutput(stack, id + "-out", { value: data(stack, id, input).getStringAttribute("output") });`);
  const variables = ["flag", "names", "mixed"].flatMap((id) => [
    "--variable",
    `${id}=terraform_data.${id}.input`,
  ]);
  expect(await exportIn(cwd, ...variables)).toMatchObject({ status: 0 });
  const types = [
    ...readFileSync(join(cwd, "shop/README.md"), "utf8").matchAll(/Used in .*? \| `(.*?)`/g),
  ].map(([, type]) => type);
  expect(types.sort()).toEqual(["bool", "list(string)", "object({ most = number, on = bool })"]);
  expect((await call(join(cwd, "shop"), "flag = false")).outputs).toEqual({
    "flag-out": false,
    "names-out": ["a", "${b}"],
    "mixed-out": { on: false, most: 2 },
  });
});

test("a state's defaults and its outputs as a whole are read as before, and no deployment's values come along", async () => {
  const cwd = await synthesized(`
    const base = new TerraformStack(app, "base");
    new TerraformOutput(base, "there", { value: 1 });
    const web = new TerraformStack(app, "web");
    new DataTerraformRemoteStateLocal(web, "base", { path: __dirname + "/terraform.base.tfstate", defaults: { absent: 2 } });
    const outputs = "data.terraform_remote_state.base.outputs";
    new TerraformOutput(web, "read", { value: [".there", ".absent", ""].map((step) => "\${" + outputs + step + "}") });`);
  writeFileSync(join(cwd, "cdktf.out/stacks/web/prod.auto.tfvars"), 'password = "hush"');
  expect(await exportIn(cwd)).toMatchObject({ status: 0 });
  expect((await call(join(cwd, "shop"))).outputs.read).toEqual([1, 2, { there: 1, absent: 2 }]);
  expect(existsSync(join(cwd, "shop/parts/web/prod.auto.tfvars"))).toBe(false);
});

test("names lose their hashes, and a caller keeps its resource when the app later moves it", async () => {
  const app = (id: string, more = "") => `
    const stack = new TerraformStack(app, "shop");
    const made = data(new (require(${JSON.stringify(require.resolve("constructs"))}).Construct)(stack, "Orders"), "${id}", "kept");
    new TerraformOutput(stack, "id", { value: made.getStringAttribute("id") });
    ${more}`;
  const cwd = await synthesized(app("Queue"));
  await exportIn(cwd);
  const module = join(cwd, "shop");
  expect(filesIn(module)["main.tf"]).toContain('"terraform_data" "orders_queue"');
  expect(filesIn(module)).not.toHaveProperty(["moved.tf"]);
  const called = await call(module);

  const [former] = Object.keys(
    JSON.parse(filesIn(cwd)["cdktf.out/stacks/shop/cdk.tf.json"]).resource.terraform_data,
  );
  const later = await synthesized(app("Inbox", `made.moveFromId("terraform_data.${former}");`));
  expect(await exportIn(later, "--out", module)).toMatchObject({ status: 0 });
  const plan = await succeed(["terraform", "plan", "-no-color"], { cwd: called.cwd });
  expect(plan).toContain("orders_queue has moved to module.it.terraform_data.orders_inbox");
  expect(plan).toContain("0 to add, 0 to change, 0 to destroy");
});

test("a sensitive default stays behind, and the app's own variable takes a description", async () => {
  const cwd = await synthesized(`
    const stack = new TerraformStack(app, "shop");
    data(stack, "a", new TerraformVariable(stack, "key", { sensitive: true, default: "hush" }).value);`);
  expect((await exportIn(cwd, "--describe", "key=Opens it")).stderr).toContain("its default is left out");
  const files = filesIn(join(cwd, "shop"));
  expect(Object.values(files).join()).not.toContain("hush");
  expect(files["README.md"]).toContain("| `key` | Opens it | `any` | required |");
});
