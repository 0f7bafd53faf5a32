import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CreateTableCommand, ScanCommand } from "@aws-sdk/client-dynamodb";
import { CreateBucketCommand, GetObjectCommand } from "@aws-sdk/client-s3";
import { startSandbox } from "../../../src/sandbox/sandbox";
import { clients } from "../../helpers/aws";
import { folderWith } from "../../helpers/folders";
import { frontDoor } from "../../helpers/front-door";
import { mirrorform } from "../../helpers/run";

/** The `cdk.tf.json` of a stack of `terraform_data` resources. */
export const stackOf = (backend, resources = { it: {} }) => ({
  terraform: { backend },
  resource: { terraform_data: resources },
});

export const local = (path) => ({ local: { path } });

/** A resource that adds a line to `file` each time that it is made, and then runs `command`. */
export const counted = (file, command = "true") => ({
  provisioner: [{ "local-exec": { command: `echo made >> ${file}; ${command}` } }],
});

export const timesMade = (file) => readFileSync(file, "utf8").split("\n").length - 1;

/**
 * A project on a machine of its own, outside the sandbox. Its app only copies the `cdk.tf.json` of each stack, which
 * spares every command the time that cdktf takes to load.
 */
export function projectOf(stacks, { env: more = {}, projectId = "test", cwd = folderWith() } = {}) {
  const env = { ...process.env, TMPDIR: folderWith(), XDG_STATE_HOME: folderWith(), ...more };
  const app = 'mkdir -p "$CDKTF_OUTDIR" && cp -R app/. "$CDKTF_OUTDIR"';
  writeFileSync(join(cwd, "cdktf.json"), JSON.stringify({ language: "typescript", app, projectId }));
  const edit = (current) => {
    rmSync(join(cwd, "app"), { recursive: true, force: true });
    for (const [name, configuration] of Object.entries(current)) {
      mkdirSync(join(cwd, "app/stacks", name), { recursive: true });
      writeFileSync(join(cwd, "app/stacks", name, "cdk.tf.json"), JSON.stringify(configuration));
    }
    const listed = Object.keys(current).map((name) => [name, { workingDirectory: `stacks/${name}` }]);
    writeFileSync(join(cwd, "app/manifest.json"), JSON.stringify({ stacks: Object.fromEntries(listed) }));
  };
  edit(stacks);

  const exiting = async (wanted: number, line: string) => {
    const { status, stdout, stderr } = await mirrorform(line.split(" "), { cwd, env });
    if (status !== wanted) throw new Error(`${line} exited ${status}:\n${stdout}\n${stderr}`);
    return stdout + stderr;
  };
  return {
    cwd,
    env,
    edit,
    /** All that a command prints. It must succeed. */
    run: (line) => exiting(0, line),
    /** The same for one that must fail. */
    fail: (line) => exiting(1, line),
    has: (path) => existsSync(join(cwd, path)),
    read: (path) => readFileSync(join(cwd, path), "utf8"),
    /** A fresh clone on another machine. */
    clone() {
      const clone = projectOf(stacks, { env: more, projectId });
      rmSync(join(clone.cwd, "app"), { recursive: true });
      cpSync(join(cwd, "app"), join(clone.cwd, "app"), { recursive: true });
      return clone;
    },
  };
}

/** A bucket and a lock table in the emulator. `env` reaches them, except while `refuses` says so. */
export async function startBackend(refuses = () => false) {
  const sandbox = await startSandbox();
  const door = await frontDoor(sandbox, refuses);
  const { s3, dynamodb, keys } = clients(sandbox);
  await s3.send(new CreateBucketCommand({ Bucket: "states" }));
  await dynamodb.send(
    new CreateTableCommand({
      TableName: "locks",
      BillingMode: "PAY_PER_REQUEST",
      KeySchema: [{ AttributeName: "LockID", KeyType: "HASH" }],
      AttributeDefinitions: [{ AttributeName: "LockID", AttributeType: "S" }],
    }),
  );
  return {
    s3,
    env: door.endpoints,
    at: (key) => ({ s3: { bucket: "states", key, region: "us-east-1", dynamodb_table: "locks" } }),
    keys: () => keys("states"),
    async resourcesIn(Key) {
      const { Body } = await s3.send(new GetObjectCommand({ Bucket: "states", Key }));
      return JSON.parse(await Body.transformToString()).resources.map(({ name }) => name);
    },
    async isLocked(key) {
      const { Items } = await dynamodb.send(new ScanCommand({ TableName: "locks" }));
      return Items.some(({ LockID }) => LockID.S === `states/${key}`);
    },
    stop: () => Promise.all([door.stop(), sandbox.stop()]),
  };
}
