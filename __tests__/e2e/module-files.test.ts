import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../src/support/hash";
import { groupFolder } from "../../src/sandbox/toolchain/install";
import { mirrorConfig } from "../../src/sandbox/toolchain/providers";
import { projectOf } from "../toolkit/engine/project";
import { folderWith } from "../helpers/folders";
import { succeed } from "../helpers/run";

const NO_CHANGES = "plan --detailed-exitcode";
const config = folderWith({ tfrc: mirrorConfig([join(groupFolder("file-providers"), "mirror")]) });
const env = { TF_CLI_CONFIG_FILE: join(config, "tfrc"), MIRRORFORM_CACHE: folderWith() };

/** The source of a module that Terraform has to download. */
async function remoteModule(code) {
  const cwd = folderWith({ "main.tf": code });
  const commit = "git init -q && git add . && git -c user.name=a -c user.email=a@example.org commit -qm a";
  await succeed(["sh", "-c", commit], { cwd });
  return `git::file://${cwd}`;
}

describe("a zip that a module builds while planning", () => {
  /** The file stands for a function, which reads its zip while it is applied. */
  async function uploading(zip) {
    const source = await remoteModule(`
      variable "text" {}
      data "archive_file" "code" {
        type                    = "zip"
        source_content          = var.text
        source_content_filename = "index.js"
        output_path             = ${zip}
      }
      resource "local_file" "upload" {
        source   = data.archive_file.code.output_path
        filename = "../../../\${var.text}.zip"
      }`);
    const stacks = (text) => ({ fn: { module: { fn: { source, text } } } });
    const project = projectOf(stacks("one"), { env });
    await project.run("apply --yes");
    project.edit(stacks("two"));
    await project.run("plan --out saved");
    return project;
  }

  test.each(['"${path.module}/code.zip"', 'abspath("${path.root}/builds/code.zip")'])(
    "at %s is there when the saved plan is applied",
    async (zip) => {
      const project = await uploading(zip);
      await project.run("apply --plan saved");
      expect([project.has("one.zip"), project.has("two.zip")]).toEqual([false, true]);
      await project.run(NO_CHANGES);
    },
  );

  test("and that an earlier release didn't save, stops the saved plan before it deletes anything", async () => {
    const project = await uploading('"${path.module}/code.zip"');
    const saved = JSON.parse(project.read("saved/mirrorform.plan").split("\n")[1]);
    const [stack] = saved.stacks;
    const files = Object.entries(stack.files).filter(([path]) => !/^\.(terraform\/|mirrorform)/.test(path));
    const stacks = [{ ...stack, files: Object.fromEntries(files), written: undefined, seenRoot: undefined }];
    const body = JSON.stringify({ ...saved, stacks });
    writeFileSync(join(project.cwd, "saved/mirrorform.plan"), `mirrorform plan 1 ${sha256(body)}\n${body}`);
    expect(await project.fail("apply --plan saved")).toContain("code.zip, which has since changed or gone");
    expect(project.has("one.zip")).toBe(true);
  });

  test("outside the stack, and gone since, stops the saved plan before it deletes anything", async () => {
    const zip = join(folderWith(), "code.zip");
    const project = await uploading(JSON.stringify(zip));
    rmSync(zip);
    expect(await project.fail("apply --plan saved")).toContain(`${zip}, which has since changed or gone`);
    expect(project.has("one.zip")).toBe(true);
  });
});

test("what an apply writes below path.module is kept, until it is destroyed", async () => {
  const code = 'resource "local_file" "key" {\n content = "secret"\n filename = "${path.module}/key.pem"\n}';
  const project = projectOf(
    {
      keys: {
        module: { remote: { source: await remoteModule(code) }, asset: { source: "./assets/key" } },
        resource: { local_file: { own: { content: "own", filename: "${path.module}/own.pem" } } },
      },
    },
    { env },
  );
  mkdirSync(join(project.cwd, "app/stacks/keys/assets/key"), { recursive: true });
  writeFileSync(join(project.cwd, "app/stacks/keys/assets/key/main.tf"), code);
  await project.run("apply --yes");
  expect(project.read("cdktf.out/stacks/keys/own.pem")).toBe("own");
  expect(project.read("cdktf.out/stacks/keys/assets/key/key.pem")).toBe("secret");

  // cdktf removes an asset's folder before it copies it again.
  rmSync(join(project.cwd, "cdktf.out/stacks/keys/assets"), { recursive: true });
  await project.run(NO_CHANGES);
  await project.run("destroy --yes");
  expect(project.has("cdktf.out/stacks/keys/own.pem")).toBe(false);
  expect(await succeed(["find", project.cwd, "-name", "*.pem"])).toBe("");
});
