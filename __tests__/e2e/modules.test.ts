import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DescribeTableCommand } from "@aws-sdk/client-dynamodb";
import { GetBucketPolicyCommand, GetBucketVersioningCommand } from "@aws-sdk/client-s3";
import { packagePath } from "../../src/support/package";
import { startSandbox } from "../../src/sandbox/sandbox";
import { findProgram } from "../../src/support/programs";
import { clients } from "../helpers/aws";
import { folderWith } from "../helpers/folders";
import { run, succeed } from "../helpers/run";

const MODULES = readdirSync(packagePath("modules")).filter((name) =>
  existsSync(packagePath("modules", name, "main.tf")),
);

/** A new folder with a copy of modules/ beside these files. */
function withModules(files = {}) {
  const folder = folderWith(files);
  cpSync(packagePath("modules"), join(folder, "modules"), { recursive: true });
  return folder;
}

/** Where each validation block of a module starts, as file:line. */
function validations(folder: string) {
  return readdirSync(folder)
    .filter((file) => file.endsWith(".tf"))
    .flatMap((file) =>
      readFileSync(join(folder, file), "utf8")
        .split("\n")
        .flatMap((line, index) => (/^\s*validation \{/.test(line) ? [`${file}:${index + 1}`] : [])),
    );
}

test.each(MODULES)("%s passes its own tests, which trip every one of its validations", async (name) => {
  const cwd = join(withModules(), "modules", name);
  await succeed(["terraform", "init"], { cwd });
  const { status, stdout, stderr } = await run(["terraform", "test", "-verbose", "-no-color"], { cwd });
  const output = stdout + stderr;
  expect(status === 0 ? "" : output).toBe("");
  expect(output).toMatch(/Success! [1-9]\d* passed, 0 failed\./);

  // expect_failures names a variable, not one of its rules; the verbose output says which rule it was.
  const tripped = [...output.matchAll(/validation rule at\s+([\w.-]+:\d+)/g)].map(([, place]) => place);
  expect(new Set(tripped)).toEqual(new Set(validations(cwd)));
});

test("every module's example validates without a warning", async () => {
  const module = Object.fromEntries(
    MODULES.map((name) => [name, { source: `./modules/${name}/examples/basic` }]),
  );
  const cwd = withModules({ "main.tf.json": JSON.stringify({ module }) });
  await succeed(["terraform", "init"], { cwd });
  const { stdout } = await run(["terraform", "validate", "-json"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ valid: true, diagnostics: [] });
});

describe("a plain HCL root, with no Node on PATH", () => {
  let sandbox;
  let env;
  let repository;

  beforeAll(async () => {
    sandbox = await startSandbox();
    // Terraform runs `git submodule`, a shell script that needs the others.
    const PATH = folderWith();
    for (const name of ["git", "basename", "sed", "uname"]) symlinkSync(findProgram(name), join(PATH, name));
    env = { ...sandbox.env, PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

    repository = withModules();
    const git = (...args: string[]) =>
      succeed(["git", "-c", "user.name=test", "-c", "user.email=test@example.org", ...args], {
        cwd: repository,
        env,
      });
    await git("init");
    await git("add", ".");
    await git("commit", "-m", "Add the modules");
    await git("tag", "v1.0.0");
    // From here on, only the tag leads to the modules.
    await git("rm", "-r", "modules");
    await git("commit", "-m", "Remove the modules");
  });
  afterAll(() => sandbox?.stop());

  test.each(["terraform", "tofu"])(
    "applies a tagged module that calls its sibling, under %s",
    async (name) => {
      const cwd = folderWith({
        "main.tf": `
        module "state" {
          source      = "git::${pathToFileURL(repository).href}//modules/state-backend?ref=v1.0.0"
          bucket_name = "${name}-state"
          table_name  = "${name}-locks"
        }

        output "bucket" {
          value = module.state.bucket_name
        }
      `,
      });
      // The program itself: the sandbox's wrapper of the same name runs Node.
      const program = findProgram(name);
      await succeed([program, "init"], { cwd, env });
      await succeed([program, "apply", "-auto-approve"], { cwd, env });

      const Bucket = await succeed([program, "output", "-raw", "bucket"], { cwd, env });
      const { s3, dynamodb } = clients(sandbox);
      expect(Bucket).toBe(`${name}-state`);
      expect((await s3.send(new GetBucketVersioningCommand({ Bucket }))).Status).toBe("Enabled");
      const { Policy } = await s3.send(new GetBucketPolicyCommand({ Bucket }));
      expect(JSON.parse(Policy).Statement).toMatchObject([
        { Effect: "Deny", Condition: { Bool: { "aws:SecureTransport": "false" } } },
      ]);
      const { Table } = await dynamodb.send(new DescribeTableCommand({ TableName: `${name}-locks` }));
      expect(Table.KeySchema).toEqual([{ AttributeName: "LockID", KeyType: "HASH" }]);
    },
  );
});
