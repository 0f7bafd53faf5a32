import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CreateTableCommand } from "@aws-sdk/client-dynamodb";
import { CreateBucketCommand, PutBucketTaggingCommand, PutObjectCommand } from "@aws-sdk/client-s3";
import { stringify } from "yaml";
import { apply, destroy, exportHcl, outputs, plan } from "../../src";
import { startSandbox } from "../../src/sandbox/sandbox";
import { approve, resultsOf } from "../toolkit/engine/support";
import { repository } from "../mirror/site/blueprint/support";
import { clients } from "../helpers/aws";
import { accessibilityViolations, visit } from "../helpers/browser";
import { folderWith } from "../helpers/folders";
import { mirrorform, succeed } from "../helpers/run";
import { serveIn } from "../helpers/serve";

const BUCKET = "shop-dev-state-123456789012";
const TEXT = 'a ${b} $${c} %{ d } "e" \\ TfToken[TOKEN.1] $';

const cwd = folderWith({
  "db/main.tf": `
    variable "note" { type = string }
    resource "terraform_data" "this" { input = var.note }
    output "note" { value = terraform_data.this.output }
    output "password" {
      value     = "opensesame"
      sensitive = true
    }`,
  "web/main.tf": `
    variable "settings" { type = map(string) }
    variable "password" { type = string }
    resource "terraform_data" "this" { input = var.settings }
    resource "terraform_data" "login" { input = var.password }
    output "settings" { value = terraform_data.this.output }`,
});
const db = (note = TEXT) => ({ source: "./db", inputs: { note } });
const web = {
  source: "./web",
  inputs: {
    password: { $output: "db.password" },
    settings: {
      "${key}": { $join: ["$", { $output: "db.note" }, "$", "{x}"] },
      url: { $output: "delivery.url" },
    },
  },
};
const write = (apps, more = {}) =>
  writeFileSync(
    join(cwd, "site.yaml"),
    stringify({
      name: "shop",
      mirrors: ["debian"],
      stages: { dev: { account: "123456789012", region: "us-east-1", ...more } },
      apps,
    }),
  );

const outside = { ...process.env };
const useEnvironment = (env) => {
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, env);
};
let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
  useEnvironment(sandbox.env);
});
afterAll(async () => {
  useEnvironment(outside);
  await sandbox?.stop();
});

/** The mirror's own stacks are never run here: a state with the one output that `web` reads stands for them. */
function deployDelivery(url: string) {
  const state = { version: 4, serial: 1, lineage: "test", outputs: { url: { value: url, type: "string" } } };
  return clients(sandbox).s3.send(
    new PutObjectCommand({ Bucket: BUCKET, Key: "shop/dev/delivery.tfstate", Body: JSON.stringify(state) }),
  );
}

async function createBackend(site) {
  const { s3, dynamodb } = clients(sandbox);
  await s3.send(new CreateBucketCommand({ Bucket: `${site}-dev-state-123456789012` }));
  await dynamodb.send(
    new CreateTableCommand({
      TableName: `${site}-dev-locks`,
      BillingMode: "PAY_PER_REQUEST",
      KeySchema: [{ AttributeName: "LockID", KeyType: "HASH" }],
      AttributeDefinitions: [{ AttributeName: "LockID", AttributeType: "S" }],
    }),
  );
}

test("apps are planned, applied and destroyed alone, and never orphaned unasked", async () => {
  write({ db: db(), web });
  await expect(apply({ cwd, apps: ["db"], approve })).rejects.toThrow("Run mirrorform bootstrap first");
  await createBackend("shop");
  await expect(apply({ cwd, apps: ["web"], approve })).rejects.toThrow(
    "It needs dev-db, which isn't deployed.",
  );

  // Two apps in one run, one reading the other, from a saved plan that remembers what it left out.
  await deployDelivery("https://old.example.org");
  const out = join(cwd, "saved");
  const both = await mirrorform(["plan", "--app", "db", "--app", "web", "--out", out], { cwd });
  expect(both).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Left out.*\n.*dev-delivery.*Only db and web/),
  });
  expect(readFileSync(join(out, "report.json"), "utf8")).not.toContain("opensesame");
  await deployDelivery("https://new.example.org");
  await expect(apply({ cwd, plan: out, approve })).rejects.toThrow("stale: the state of what dev-web reads");
  await deployDelivery("https://old.example.org");
  expect(resultsOf(await apply({ cwd, plan: out, approve }))).toEqual({
    "dev-db": "applied",
    "dev-web": "applied",
  });
  expect((await outputs({ cwd, apps: ["db", "web"] })).outputs).toEqual({
    "dev-db": { note: TEXT, password: { $sensitive: true } },
    "dev-web": { settings: { "${key}": `$${TEXT}\${x}`, url: "https://old.example.org" } },
  });

  write({ db: db("new"), web });
  expect((await plan({ cwd, apps: ["db"] })).leftOut).toContainEqual({
    name: "dev-web",
    reason: "Only db was asked for. It reads values that dev-db will change, so apply it next.",
  });
  await expect(destroy({ cwd, apps: ["db"], approve })).rejects.toThrow(
    "dev-web is deployed and depends on dev-db.",
  );

  // The exported HCL finds the same state, and nothing to change.
  await mirrorform(["synth"], { cwd });
  const hcl = folderWith();
  await exportHcl({ from: join(cwd, "cdktf.out/stacks/dev-web"), out: hcl });
  await succeed(["terraform", "init"], { cwd: hcl });
  await succeed(["terraform", "plan", "-detailed-exitcode"], { cwd: hcl });

  write({ db: db() });
  const refusal =
    /no stack dev-web any more.*2 of its resources.*destroy --stage dev --app web.*abandoned: \[web\]/;
  for (const operation of [plan, apply, destroy])
    await expect(operation({ cwd, approve })).rejects.toThrow(refusal);
  write({ db: db() }, { abandoned: ["web"] });
  expect((await plan({ cwd, apps: ["db"] })).stacks).toMatchObject([{ certainty: "exact" }]);

  write({ db: db(), web });
  expect(resultsOf(await destroy({ cwd, apps: ["web"], approve }))).toEqual({ "dev-web": "applied" });
  write({ db: db() });
  expect(resultsOf(await apply({ cwd, apps: ["db"], approve }))).toEqual({ "dev-db": "unchanged" });
});

test("a blueprint's app takes the site's inputs, has its data guarded, and shows its drift", async () => {
  const { url } = repository({
    "blueprint.yaml": "mirrors: [debian]\napps: { files: { source: ./files, inputs: { name: theirs } } }\n",
    "files/main.tf": `
      variable "name" { type = string }
      resource "aws_s3_bucket" "this" { bucket = var.name }`,
  });
  const project = folderWith();
  const nameBucket = (name) =>
    writeFileSync(
      join(project, "site.yaml"),
      stringify({
        name: "lab",
        extends: `${url}?ref=v1`,
        stages: { dev: { account: "123456789012", region: "us-east-1" } },
        apps: { files: { inputs: { name } } },
      }),
    );
  const onApp = (...args) => mirrorform([...args, "--app", "files"], { cwd: project });
  nameBucket("ours");
  await createBackend("lab");
  expect(await mirrorform(["blueprint", "update", "--yes"], { cwd: project })).toMatchObject({ status: 0 });
  expect(await onApp("apply", "--yes")).toMatchObject({ status: 0 });
  expect(JSON.parse((await onApp("resources", "--json")).stdout)).toMatchObject({
    notDeployed: [],
    resources: [{ stack: "dev-files", address: "module.files.aws_s3_bucket.this", id: "ours" }],
  });

  nameBucket("other");
  expect(await onApp("apply", "--yes")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("would replace module.files.aws_s3_bucket.this, which holds data"),
  });

  nameBucket("ours");
  const Tagging = { TagSet: [{ Key: "By", Value: "<b>hand</b>" }] };
  await clients(sandbox).s3.send(new PutBucketTaggingCommand({ Bucket: "ours", Tagging }));
  const drift = await onApp("drift", "--json", "--detailed-exitcode");
  expect(JSON.parse(drift.stdout).stacks).toMatchObject([{ name: "dev-files", result: "drifted" }]);
  expect(drift.status).toBe(2);

  const server = await serveIn(project);
  try {
    const { page } = await visit(`${server.url.href}#token=${server.token}`);
    page.setDefaultTimeout(180_000);
    await page.getByRole("button", { name: "Check drift" }).click();
    const found = page.getByRole("listitem").filter({ hasText: "dev-files drifted" });
    expect(await found.textContent()).toMatch(/module.files.aws_s3_bucket.this.*By.*<b>hand<\/b>/);
    expect(await accessibilityViolations(page)).toEqual([]);
  } finally {
    await server.stop();
  }
});
