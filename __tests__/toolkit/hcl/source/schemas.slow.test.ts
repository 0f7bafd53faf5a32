import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { groupFolder } from "../../../../src/sandbox/toolchain/install";
import { mirrorConfig } from "../../../../src/sandbox/toolchain/providers";
import { readTypedModule } from "../../../../src/toolkit/hcl/source/schemas";
import { filesIn, folderWith } from "../../../helpers/folders";
import { mirrorform, succeed } from "../../../helpers/run";

const config = folderWith({ tfrc: mirrorConfig([join(groupFolder("file-providers"), "mirror")]) });
process.env.TF_CLI_CONFIG_FILE = join(config, "tfrc");
process.env.MIRRORFORM_CACHE = folderWith();

const moduleText = (constraint = ">= 2.0") => `
  terraform {
    required_providers {
      local = { source = "hashicorp/local", version = "${constraint}" }
    }
  }
  resource "local_file" "this" { count = 1 }
  output "id" { value = try(local_file.this[0].id, null) }
`;
const MORE = 'data "local_file" "this" {}\noutput "text" { value = data.local_file.this.content }';
const NO_TERRAFORM = { TERRAFORM_BINARY_NAME: "absent-terraform" };
const bare = () => ({ ...NO_TERRAFORM, MIRRORFORM_CACHE: folderWith() });

function setUp(files = {}) {
  const cwd = folderWith({ "m/main.tf": moduleText(), ...files });
  const bind = (env = {}, ...flags: string[]) =>
    mirrorform(["hcl", "bind", "./m", "--name=M", "--out=m.ts", ...flags], {
      cwd,
      env: { ...process.env, ...env },
    });
  const types = () => readFileSync(join(cwd, "m.ts"), "utf8").match(/(?<=Output\(\): MOutput<Each, )\w+/g);
  return { cwd, bind, types, lock: join(cwd, "mirrorform.lock.json") };
}

test("a typed binding stays as it is on a machine with no Terraform and no cache", async () => {
  const { cwd, bind, types } = setUp();
  expect((await bind()).stdout).toContain("Output types come from hashicorp/local 2.9.0.");
  expect(types()).toEqual(["string"]);
  const before = filesIn(cwd);
  expect(await bind(bare(), "--check")).toMatchObject({ status: 0 });
  rmSync(join(cwd, "m.ts"));
  expect((await bind(bare(), "--update")).stdout).toMatch(/could not be asked: .*absent-terraform/);
  expect(filesIn(cwd)).toEqual(before);

  const offline = setUp();
  await offline.bind(NO_TERRAFORM);
  expect(filesIn(offline.cwd)).toEqual(before);
});

test("without a schema a binding says what it lacks, and gains it only by an update", async () => {
  const { bind, types } = setUp();
  expect((await bind(bare())).stdout).toMatch(/No schema of local_file .*--update.*1 output: id/s);
  expect(JSON.parse((await bind({}, "--json")).stdout)).toMatchObject({
    status: "current",
    schemas: [{ provider: "hashicorp/local", missing: ["local_file"] }],
    untyped: ["id"],
  });
  expect(types()).toEqual(["MValue"]);
  expect((await bind({}, "--update")).stdout).toMatch(/! retyped output id\n.*none -> 2\.9\.0/);
  expect(types()).toEqual(["string"]);
});

test("a newer provider is passed over until the module demands it", async () => {
  const { cwd, bind, types, lock } = setUp();
  const older = { "hashicorp/local": { version: "2.1.0", types: { local_file: { id: "number" } } } };
  writeFileSync(lock, JSON.stringify({ formatVersion: 1, schemas: { "m.ts": older } }));
  writeFileSync(join(cwd, "m/more.tf"), MORE);
  await bind();
  expect(types()).toEqual(["number", "MValue"]);
  writeFileSync(join(cwd, "m/main.tf"), moduleText(">= 2.5"));
  expect(await bind({}, "--check")).toMatchObject({ status: 1 });
  expect((await bind()).stdout).toContain("2.1.0 -> 2.9.0");
  expect(types()).toEqual(["string", "string"]);

  writeFileSync(lock, readFileSync(lock, "utf8").replace('"string"', '"strung"'));
  expect((await bind()).stderr).toMatch(/lock\.json:\d+: error: .*no valid "hashicorp\/local"/);
});

test("the app's prebuilt provider decides the version, and a check pins nothing", async () => {
  const { cwd, bind, lock } = setUp();
  expect(await bind({}, "--check")).toMatchObject({ status: 1 });
  expect(existsSync(lock)).toBe(false);
  const provider = { name: "registry.terraform.io/hashicorp/local", version: "2.4.0" };
  const folder = join(cwd, "node_modules/@cdktf/provider-local");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ cdktf: { provider } }));
  expect((await bind()).stdout).toMatch(/could not be asked: .*2\.4\.0/);
});

/** Returns where Terraform's type of a value contradicts ours, or where ours says nothing. */
function faults(ours, theirs, path: string): string[] {
  if (theirs === "dynamic") return []; // A null.
  if (typeof theirs === "string" || !ours || ours.kind === "any") return ours?.kind === theirs ? [] : [path];
  const [kind, inner] = theirs;
  const allowed = {
    list: "list tuple",
    set: "set list tuple",
    tuple: "tuple list",
    map: "map object",
    object: "object",
  };
  if (!allowed[ours.kind]?.includes(kind)) return [path];
  const members = kind === "tuple" || kind === "object" ? Object.entries(inner) : [["0", inner]];
  if (ours.attributes && ours.attributes.length !== members.length) return [path];
  return members.flatMap(([key, type]) => {
    const member =
      ours.element ?? ours.elements?.[key] ?? ours.attributes.find(({ name }) => name === key)?.type;
    return faults(member, type, `${path}.${key}`);
  });
}

test("the types are those that Terraform gives the outputs, with and without the resource", async () => {
  const values = [
    "local_file.some",
    "data.archive_file.keyed",
    "try(local_file.some[0].id, null)",
    'try(data.archive_file.keyed["a"].source, [])',
    "one(values(data.archive_file.keyed)[*].output_size)",
    'coalesce(one(values(data.archive_file.keyed)[*].output_size), "none")',
    "flatten([for zip in data.archive_file.keyed : zip.source[*].filename])",
    'var.on ? { size = data.archive_file.keyed["a"].output_size } : {}',
    "local_file.some.*.id",
  ];
  const cwd = folderWith({
    "main.tf": `
      variable "on" { type = bool }
      resource "local_file" "some" {
        count    = var.on ? 1 : 0
        filename = "a.txt"
        content  = "a"
      }
      data "archive_file" "keyed" {
        for_each    = toset(var.on ? ["a"] : [])
        type        = "zip"
        output_path = "a.zip"
        source {
          filename = "a"
          content  = "a"
        }
      }
      ${values.map((value, index) => `output "o${index}" {\n sensitive = true\n value = ${value}\n}`).join("\n")}`,
  });
  const { module } = await readTypedModule(cwd, {}, { out: join(cwd, "m.ts") });
  await succeed(["terraform", "init"], { cwd });
  for (const [on, count] of [
    [true, 9],
    [false, 7],
  ]) {
    await succeed(["terraform", "apply", "-auto-approve", `-var=on=${on}`], { cwd });
    const outputs = JSON.parse(await succeed(["terraform", "output", "-json"], { cwd }));
    // The state leaves out an output that is null.
    const present = module.outputs.filter(({ name }) => name in outputs);
    expect(present).toHaveLength(count);
    expect(present.flatMap(({ name, type }) => faults(type, outputs[name].type, name))).toEqual([]);
  }
});
