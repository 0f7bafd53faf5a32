import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  App,
  LocalBackend,
  TerraformHclModule,
  TerraformLocal,
  TerraformOutput,
  TerraformResource,
  TerraformStack,
} from "cdktf";
import { Construct } from "constructs";
import { exportHcl, verifyExport } from "../../../../src/toolkit/hcl/export";
import { filesIn, folderWith } from "../../../helpers/folders";
import { succeed } from "../../../helpers/run";

const apply = async (cwd: string) => {
  await succeed(["terraform", "init"], { cwd });
  return succeed(["terraform", "apply", "-auto-approve", "-no-color"], { cwd });
};
const edit = (file: string, change: (text: string) => string) =>
  writeFileSync(file, change(readFileSync(file, "utf8")));

function data(scope: Construct, id: string, body: object) {
  const resource = new TerraformResource(scope, id, { terraformResourceType: "terraform_data" });
  for (const [name, value] of Object.entries(body)) resource.addOverride(name, value);
  return resource;
}

/** Two stacks with hashed names, of which the second uses a value of the first. */
function synthesize(root: string) {
  const app = new App({ outdir: join(root, "cdktf.out") });
  const [web, network] = ["web", "network"].map((name) => {
    const stack = new TerraformStack(app, name);
    new LocalBackend(stack, { path: join(root, `${name}.tfstate`) });
    return stack;
  });
  const core = new Construct(network, "Core");
  const range = new TerraformLocal(core, "AddressRange", "10.0.0.0/16");
  const vpc = data(core, "MainVPC", { input: range.asString });
  data(core, "subnets", {
    count: 2,
    lifecycle: { replace_triggered_by: [`terraform_data.${vpc.friendlyUniqueId}`] },
  });
  const routes = new TerraformHclModule(core, "routes", {
    source: "../../../routes",
    skipAssetCreationFromLocalModules: true,
    dependsOn: [vpc],
  });
  const server = data(new Construct(web, "fleet"), "server", {
    for_each: { a: 1 },
    input: `${vpc.getStringAttribute("output")} ${routes.getString("id")}`,
  });
  new TerraformOutput(web, "Servers", { value: `\${terraform_data.${server.friendlyUniqueId}["a"].output}` });
  app.synth();
  return join(root, "cdktf.out");
}

test("deployed stacks with hashed names are only moved, and can be taken over one at a time", async () => {
  const root = folderWith({
    "routes/main.tf": 'resource "terraform_data" "this" {}\noutput "id" { value = terraform_data.this.id }\n',
  });
  const [from, out] = [synthesize(root), join(root, "hcl")];
  for (const name of ["network", "web"]) await apply(join(from, "stacks", name));
  const result = await exportHcl({ from, out, rename: true });
  expect(await verifyExport(result)).toEqual([
    { stack: "network", status: "same", moves: 4 },
    { stack: "web", status: "same", moves: 1 },
  ]);
  await succeed(["terraform", "fmt", "-check", "-diff", "network", "web"], { cwd: out });
  const written = Object.entries(filesIn(out)).filter(([path]) => /(?<!moved)\.tf$/.test(path));
  expect(written.filter(([, text]) => /_[0-9A-F]{8}|cross-stack/.test(text))).toEqual([]);
  expect(filesIn(out)["web/main.tf"]).toContain(
    "data.terraform_remote_state.network.outputs.core_main_vpc_output",
  );

  // A lost move, and an output that holds another value under its new name.
  const broken = join(root, "broken");
  cpSync(out, broken, { recursive: true });
  edit(join(broken, "network/moved.tf"), (text) => text.replace(/moved \{[^}]*core_subnets\n\}/, ""));
  edit(join(broken, "network/outputs.tf"), (text) =>
    text.replace("core_main_vpc.output", "core_main_vpc.id"),
  );
  const network = result.stacks.filter(({ name }) => name === "network");
  const [verdict] = await verifyExport({ stacks: [{ ...network[0], folder: join(broken, "network") }] });
  expect(verdict).toMatchObject({
    status: "different",
    differences: expect.arrayContaining([
      { where: "terraform_data.core_subnets[0]: actions[0]", json: '"no-op"', hcl: '"create"' },
      { where: "output.core_main_vpc_output: after", json: "(sensitive)", hcl: "(sensitive)" },
    ]),
  });

  const commands = /```sh\n([^`]*)\n```/.exec(filesIn(out)["README.md"])[1].split("\n");
  const follow = (command) => succeed(["sh", "-c", `${command} -auto-approve -no-color`], { cwd: out });
  expect(commands).toHaveLength(2);
  expect(await follow(commands[0])).toContain("0 added, 0 changed, 0 destroyed");
  expect(await apply(join(from, "stacks/web"))).toContain("No changes.");
  expect(await verifyExport({ stacks: network })).toEqual([{ stack: "network", status: "same" }]);
  expect(await follow(commands[1])).toContain("0 added, 0 changed, 0 destroyed");
}, 120_000);

test("a rename goes along with the stack's own pending moves, imports, removals and deletions", async () => {
  const write = (json: object) => writeFileSync(join(from, "cdk.tf.json"), JSON.stringify(json));
  const from = folderWith({
    "part/main.tf": ["kept", "left", "gone"]
      .map((name) => `resource "terraform_data" "${name}" {}\n`)
      .join(""),
    "own.tf": 'output "mine" { value = terraform_data.ByHand.id }\n',
  });
  const module = { MyPart: { source: "./part" } };
  write({
    module,
    resource: { terraform_data: { first: {}, Many: { count: 3 }, Keyed: { count: 1 }, ByHand: {} } },
  });
  await apply(from);

  writeFileSync(join(from, "part/main.tf"), 'resource "terraform_data" "kept" {}\n');
  const holds = [{ condition: '${self.id != ""}', error_message: "No id." }];
  write({
    module,
    resource: {
      terraform_data: {
        Second: { lifecycle: { postcondition: holds } },
        Many: { count: 1, depends_on: ["module.MyPart"] },
        Split: {},
        Keyed: { for_each: { a: 1 } },
        Adopted: {},
        ByHand: {},
      },
    },
    moved: [
      { from: "terraform_data.first", to: "terraform_data.Second" },
      { from: "terraform_data.Many[1]", to: "terraform_data.Split" },
      { from: "terraform_data.Keyed[0]", to: 'terraform_data.Keyed["a"]' },
    ],
    import: [{ to: "terraform_data.Adopted", id: "found" }],
    removed: [{ from: "module.MyPart.terraform_data.left", lifecycle: { destroy: false } }],
  });
  const result = await exportHcl({ from, out: folderWith(), rename: true });
  expect(await verifyExport(result)).toMatchObject([{ status: "same", moves: 8 }]);
  expect(result.warnings).toMatchObject([{ message: expect.stringContaining("ByHand keeps its name") }]);
}, 60_000);

test("what the app moves or lets go after a takeover is found under the name that it was given", async () => {
  const [from, out] = [folderWith(), folderWith()];
  const exported = (json: object) => {
    writeFileSync(join(from, "cdk.tf.json"), JSON.stringify(json));
    return exportHcl({ from, out, rename: true });
  };
  await exported({ resource: { terraform_data: { Old: {}, LetGo: {} } } });
  await apply(out);
  await exported({
    resource: { terraform_data: { New: {} } },
    moved: [{ from: "terraform_data.Old", to: "terraform_data.New" }],
    removed: [{ from: "terraform_data.LetGo", lifecycle: { destroy: false } }],
  });
  const printed = await apply(out);
  expect(printed).toContain("terraform_data.old has moved to terraform_data.new");
  expect(printed).toContain("0 added, 0 changed, 0 destroyed");
});
