import { execFile } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { startSandbox, type Sandbox } from "../../src/sandbox/sandbox";
import { ensureTools } from "../../src/sandbox/toolchain/tools";

const ACCOUNT = "210987654321";
const RESOURCE = 'resource "terraform_data" "this" {}\n';

let sandbox: Sandbox;
let root: string;
beforeAll(async () => (sandbox = await startSandbox({ account: ACCOUNT })));
afterAll(() => sandbox.stop());
beforeEach(() => (root = mkdtempSync(join(tmpdir(), "a project-"))));
afterEach(() => rmSync(root, { recursive: true }));

async function sh(script: string, { env } = sandbox) {
  return (await promisify(execFile)("sh", ["-ec", script], { cwd: root, env })).stdout;
}

function write(files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

function contents() {
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter(
    (entry) => !entry.isDirectory(),
  );
  const paths = files.map((file) => join(file.parentPath, file.name));
  return Object.fromEntries(paths.map((path) => [path.slice(root.length + 1), readFileSync(path, "utf8")]));
}

test("Terraform reaches the emulator, and neither reads nor changes what a real deploy left", async () => {
  const files = {
    "modules/caller/main.tf": `data "aws_caller_identity" "this" {}
      output "account" { value = data.aws_caller_identity.this.account_id }`,
    "stack/main.tf": `module "caller" { source = "../modules/caller" }
      output "account" { value = module.caller.account }`,
    "stack/.terraform.lock.hcl": "real, and unreadable",
    "stack/.terraform/terraform.tfstate": "real, and unreadable",
    "stack/terraform.tfstate": "real, and unreadable",
  };
  write(files);
  await sh("terraform -chdir=stack init; cd stack; terraform providers lock; terraform apply -auto-approve");
  expect(await sh("terraform -chdir=stack output -raw account")).toBe(ACCOUNT);
  expect(contents()).toEqual(files);
});

test.each([
  ["main.tf", (path: string) => `terraform {\n backend "local" { path = "${path}" }\n}`],
  ["cdk.tf.json", (path: string) => JSON.stringify({ terraform: { backend: { local: { path } } } })],
])("a local backend in %s keeps its state in the sandbox, wherever it points", async (name, backend) => {
  const files = { [name]: backend(join(root, "real.json")), "resource.tf": RESOURCE, "real.json": "real" };
  write(files);
  await sh("terraform init; terraform apply -auto-approve");
  expect(await sh("terraform state list")).toBe("terraform_data.this\n");
  expect(contents()).toEqual(files);
});

test("a backend that the emulator can't stand in for is refused", async () => {
  write({ "main.tf": 'terraform {\n  backend "http" {}\n}' });
  await expect(sh("terraform init")).rejects.toThrow('main.tf keeps its state in a "http" backend');
});

test("a provider doesn't reach a real cluster, whose state would go with the sandbox", async () => {
  let connections = 0;
  const cluster = createServer((socket) => (connections++, socket.destroy())).listen(0, "127.0.0.1");
  await once(cluster, "listening");
  // This address leads to the server above, and yet doesn't count as loopback.
  const host = `https://0.0.0.0:${(cluster.address() as AddressInfo).port}`;
  write({
    "main.tf": `provider "kubernetes" { host = "${host}" }
      resource "kubernetes_namespace_v1" "this" {
        metadata { name = "cache" }
      }`,
  });
  const { TF_CLI_CONFIG_FILE } = await ensureTools(["terraform", "kubernetes-provider"]);
  const script = `export TF_CLI_CONFIG_FILE=${TF_CLI_CONFIG_FILE}; terraform init; terraform apply -auto-approve`;
  await expect(sh(script).finally(() => cluster.close())).rejects.toThrow("/api/v1/namespaces");
  expect(connections).toBe(0);
});

test("files that the user asks for appear in the real folder, and edits are seen", async () => {
  write({ "main.tf": RESOURCE, "gone.tf": 'resource   "terraform_data" "gone" {}\n' });
  await sh("terraform fmt; terraform plan -out=first; terraform plan -out second");
  expect(Object.keys(contents()).sort()).toEqual(["first", "gone.tf", "main.tf", "second"]);
  expect(contents()["gone.tf"]).toBe('resource "terraform_data" "gone" {}\n');
  expect(await sh("terraform show -no-color first")).toContain("2 to add");
  expect(await sh("rm gone.tf; terraform plan -no-color")).toContain("1 to add");
});

test("the work folder is the sandbox's own, so Terraform runs there directly", async () => {
  write({ "main.tf": RESOURCE });
  await sh('cp main.tf "$MIRRORFORM_WORK_DIR"; terraform -chdir="$MIRRORFORM_WORK_DIR" apply -auto-approve');
  expect(existsSync(join(sandbox.env.MIRRORFORM_WORK_DIR, "terraform.tfstate"))).toBe(true);
});

test("cdktf and Terraform's own options work with no set-up", async () => {
  expect(await sh("cdktf --version; terraform -version")).toMatch(/^0\.21\.0\nTerraform v/);
});

test("a port that is taken is a clear error", async () => {
  const { port } = new URL(sandbox.url);
  await expect(startSandbox({ port: Number(port) })).rejects.toThrow(`cannot listen on 127.0.0.1:${port}`);
});

test("the program that TERRAFORM_BINARY_NAME names is kept, and runs in a shadow too", async () => {
  writeFileSync(join(root, "own-tofu"), '#!/bin/sh\necho "$@"\n', { mode: 0o755 });
  const outside = jest.replaceProperty(process, "env", {
    ...process.env,
    TERRAFORM_BINARY_NAME: join(root, "own-tofu"),
  });
  const own = await startSandbox().finally(() => outside.restore());
  const printed = await sh('"$TERRAFORM_BINARY_NAME" plan', own).finally(() => own.stop());
  expect(printed).toMatch(/^-chdir=.*mirrorform-sandbox-.*a project-.* plan\n$/);
});
