import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exportHcl } from "../../../../src/toolkit/hcl/export";
import { filesIn, folderWith } from "../../../helpers/folders";

const stack = (json: object, files = {}) => folderWith({ "cdk.tf.json": JSON.stringify(json), ...files });
const data = (body: object) => ({ resource: { terraform_data: { a: body } } });

test("a call is followed in JSON on one line, and not in a comment", async () => {
  const root = folderWith({
    "app/cdk.tf.json": JSON.stringify({ module: { a: { source: "../lib/a" } } }),
    "lib/a/main.tf.json": JSON.stringify({ "//": "note", module: { b: { source: "../../shared/b" } } }),
    "shared/b/main.tf": '  # source = "../c"\n',
    "shared/c/main.tf": "",
  });
  const out = folderWith();
  const { stacks } = await exportHcl({ from: join(root, "app"), out });
  expect(stacks[0].files.filter((name) => name.startsWith("modules/"))).toEqual([
    "modules/a/main.tf.json",
    "modules/b/main.tf",
  ]);
  expect(filesIn(out)["modules/a/main.tf.json"]).toContain('"source":"../b"');
});

test("a state under any name and a saved plan stay behind", async () => {
  const secret = [
    "qa.json",
    "qa.json.backup",
    "spaces/a/x",
    "old.tfstate.applied.json",
    "tfplan",
    "qa.tfplan",
  ];
  const from = stack(
    { terraform: { backend: { local: { path: "qa.json", workspace_dir: "spaces" } } } },
    Object.fromEntries([...secret, "notes.backup"].map((name) => [name, ""])),
  );
  const { stacks } = await exportHcl({ from, out: folderWith() });
  expect(stacks[0].files).toEqual(["notes.backup", "versions.tf"]);
});

test("a file outside the stack and a state that can't be found are pointed out", async () => {
  const remote = (path: string) => ({ backend: "local", config: { path } });
  const root = folderWith({
    "app/cdk.tf.json": JSON.stringify({
      ...data({ input: '${file("../key.pub")}' }),
      data: { terraform_remote_state: { known: remote("../up.tfstate"), unknown: remote("${var.path}") } },
    }),
    "key.pub": "",
    "up.tfstate": "",
  });
  const { warnings } = await exportHcl({ from: join(root, "app"), out: join(root, "hcl") });
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/unknown.backend: The state's path is an expression/),
    expect.stringMatching(/a.input: \.\.\/key.pub is outside/),
  ]);
});

test.each([
  ['"formatVersion": 2', /export.json:2:3: error: .*has format 2, .* reads format 1.* Upgrade mirrorform/],
  ['"formatVersion": "1"', /not the record of an export/],
  ['"formatVersion": 0', /not the record of an export/],
])("a record with %s is refused, and nothing changes", async (field, message) => {
  const out = folderWith();
  await exportHcl({ from: stack(data({})), out });
  const record = join(out, ".mirrorform-export.json");
  writeFileSync(record, readFileSync(record, "utf8").replace('"formatVersion": 1', field));
  const before = filesIn(out);
  await expect(exportHcl({ from: stack(data({ input: 1 })), out })).rejects.toThrow(message);
  expect(filesIn(out)).toEqual(before);
});

test("a record that names no version still tells which files are the export's", async () => {
  const out = folderWith();
  await exportHcl({ from: stack({ ...data({}), variable: { v: {} } }), out });
  const record = join(out, ".mirrorform-export.json");
  writeFileSync(record, JSON.stringify({ files: JSON.parse(readFileSync(record, "utf8")).files }));
  await exportHcl({ from: stack(data({ input: 1 })), out });
  expect(Object.keys(filesIn(out))).not.toContain("variables.tf");
  expect(JSON.parse(readFileSync(record, "utf8")).formatVersion).toBe(1);
});

test("naming the JSON file says that its folder is wanted", async () => {
  const from = join(stack(data({})), "cdk.tf.json");
  await expect(exportHcl({ from, out: folderWith() })).rejects.toThrow("This is a file, not a folder");
});

test("stale files go, and edited or foreign ones are never overwritten", async () => {
  const out = folderWith({ "outputs.tf": "# mine\n" });
  await exportHcl({ from: stack({ ...data({}), variable: { v: {} } }), out });
  const from = stack(data({}));
  expect((await exportHcl({ from, out })).removed).toEqual(["variables.tf"]);
  await expect(exportHcl({ from: stack({ output: { o: { value: 1 } } }), out })).rejects.toThrow(
    "No export wrote",
  );
  appendFileSync(join(out, "main.tf"), "# edited\n");
  await expect(exportHcl({ from, out })).rejects.toThrow("was edited");
  await expect(exportHcl({ from, out: join(from, "hcl") })).rejects.toThrow("among the stacks");
  expect(readFileSync(join(out, "outputs.tf"), "utf8")).toBe("# mine\n");
});

test.each([
  [
    JSON.stringify(data({ inptu: 1 })),
    /cdk.tf.json:1:\d+: error: resource.terraform_data.a.inptu: .*"input"/,
  ],
  [JSON.stringify(data({ input: "${oops" })), /cdk.tf.json:1:\d+: error: resource.terraform_data.a.input/],
  ['{"locals": {"a b": 1}}', /cdk.tf.json:1:13: error: locals.a b: "a b" cannot be a name/],
  ['{\n"locals": }', /cdk.tf.json:2:\d+: error: This is not valid JSON/],
  ["[".repeat(500), /limit of 100 levels/],
])("bad input %# names its place and leaves the earlier output whole", async (text, message) => {
  const out = folderWith();
  await exportHcl({ from: stack(data({})), out });
  const before = filesIn(out);
  await expect(exportHcl({ from: folderWith({ "cdk.tf.json": text }), out })).rejects.toThrow(message);
  expect(filesIn(out)).toEqual(before);
});

test.each([
  [
    { cloud: { organization: "shop", workspaces: { name: "qa" } } },
    /cloud \{[^}]*workspaces \{\n +name = "qa"/,
  ],
  [
    { backend: { remote: { organization: "shop", workspaces: [{ prefix: "qa-" }] } } },
    /backend "remote" \{[^}]*workspaces \{/,
  ],
  [{ backend: { s3: { bucket: "b", assume_role: { role_arn: "r" } } } }, /assume_role = \{/],
])("the settings %j keep blocks and attributes apart", async (terraform, expected) => {
  const out = folderWith();
  await exportHcl({ from: stack({ terraform }), out });
  expect(filesIn(out)["versions.tf"]).toMatch(expected);
});

test("a backend in a hand-written file is the only one, and a mistake in that file names its place", async () => {
  const out = folderWith();
  const backend = 'terraform {\n  backend "local" {}\n}\n';
  const { warnings } = await exportHcl({ from: stack(data({}), { "own.tf": backend }), out });
  expect(warnings).toMatchObject([{ message: expect.stringContaining("copied as it is") }]);
  expect(Object.keys(filesIn(out))).not.toContain("versions.tf");
  await expect(exportHcl({ from: stack(data({}), { "own.tf": "\nlocals {" }), out })).rejects.toThrow(
    /own\.tf:2:1: /,
  );
});

test("a path on this machine is pointed out, and one that a script uses on its host is not", async () => {
  const root = folderWith({ "cdktf.json": "{}", "key.pub": "" });
  const [key, elsewhere] = [join(root, "key.pub"), join(folderWith({ "a.txt": "" }), "a.txt")];
  const from = join(root, "cdktf.out/stacks/a");
  mkdirSync(from, { recursive: true });
  const locals = {
    read: `\${filemd5("${elsewhere}")}`,
    run: `cat ${key}`,
    filename: elsewhere,
    script: `cat ${elsewhere}`,
  };
  writeFileSync(join(from, "cdk.tf.json"), JSON.stringify({ locals }));
  const { warnings } = await exportHcl({ from, out: folderWith() });
  expect(warnings.map(({ message }) => message.replace(/ is outside the stack.*/, ""))).toEqual([
    `locals.read: ${elsewhere}`,
    `locals.run: ${key}`,
    `locals.filename: ${elsewhere}`,
  ]);
});

test("the README orders the stacks by what they need, read and keep their state in", async () => {
  const s3 = (key: string) => ({ bucket: "states", key });
  const stacks = {
    "my web": { data: { terraform_remote_state: { db: { backend: "s3", config: s3("db") } } } },
    db: { terraform: { backend: { s3: s3("db") } } },
    "state-qa": { terraform: { backend: { s3: s3("state") } } },
    dns: data({}),
  };
  const listed = Object.keys(stacks).map((name) => [
    name,
    { workingDirectory: `stacks/${name}`, dependencies: name === "db" ? ["dns"] : [] },
  ]);
  const from = folderWith({
    "manifest.json": JSON.stringify({ stacks: Object.fromEntries(listed) }),
    ...Object.fromEntries(
      Object.entries(stacks).map(([name, json]) => [`stacks/${name}/cdk.tf.json`, JSON.stringify(json)]),
    ),
  });
  const page = readFileSync((await exportHcl({ from, out: folderWith() })).readme, "utf8");
  const [commands, bootstrap] = page.split("## Applying `state-qa`");
  expect(commands.match(/(?<=-chdir=)[^&\n]+(?= apply)/g)).toEqual(["state-qa", "dns", "db", "'my web'"]);
  expect(bootstrap).toContain("init -migrate-state");
  expect(page).not.toContain(from);
});

test.each(["the stack's", "the user's", "an edited one"])("the README leaves %s alone", async (whose) => {
  const mine = { "README.md": "Mine\n" };
  const [from, out] = [stack(data({}), whose === "the stack's" ? mine : {}), folderWith()];
  if (whose === "an edited one") await exportHcl({ from, out });
  if (whose !== "the stack's") writeFileSync(join(out, "README.md"), "Mine\n");
  for (let count = 0; count < 2; count++) await exportHcl({ from, out });
  expect(filesIn(out)).toMatchObject({
    ...mine,
    "README.export.md": expect.stringContaining("terraform apply"),
  });
});
