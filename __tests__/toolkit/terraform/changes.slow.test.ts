import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readChanges } from "../../../src/toolkit/terraform/changes";
import { folderWith } from "../../helpers/folders";
import { succeed } from "../../helpers/run";

const configuration = (version: string, renamed = "") => `
variable "password" {
  default   = "hunter-${version}"
  sensitive = true
}
resource "terraform_data" "login" {
  input = { user = "admin", password = var.password }
}
resource "terraform_data" "host" {
  input = nonsensitive(base64gzip("login \${var.password}"))
}
resource "terraform_data" "disk" {
  triggers_replace = "${version}"
  lifecycle { create_before_destroy = true }
}
module "inner" {
  source = "./inner"
  disk   = terraform_data.disk.id
}
resource "terraform_data" "last" {
  input = { name = "known", id = module.inner.id }
}
resource "terraform_data" "${renamed || "old"}" {}
${renamed && `moved {\n from = terraform_data.old\n to = terraform_data.${renamed}\n}`}
output "password" {
  value     = var.password
  sensitive = true
}
`;
const inner = `
variable "disk" {}
resource "terraform_data" "this" {
  count = 1
  triggers_replace = var.disk
}
output "id" { value = terraform_data.this[0].id }
`;

let changes;
const change = (address: string) => changes.resources.find((each) => each.address === address);

beforeAll(async () => {
  const cwd = folderWith({ "main.tf": configuration("one"), "inner/main.tf": inner });
  await succeed(["terraform", "init"], { cwd });
  await succeed(["terraform", "apply", "-auto-approve"], { cwd });
  writeFileSync(join(cwd, "main.tf"), configuration("two", "new"));
  await succeed(["terraform", "plan", "-out=plan"], { cwd });
  changes = readChanges(JSON.parse(await succeed(["terraform", "show", "-json", "plan"], { cwd })));
});

test("a sensitive value appears nowhere, not even where the provider copied it, and its change shows", () => {
  expect(JSON.stringify(changes)).not.toContain("hunter");
  expect(change("terraform_data.login").after.input).toEqual({
    user: "admin",
    password: { $sensitive: true, changed: true },
  });
});

test("a secret inside encoded user data is hidden even without a mark", () => {
  expect(change("terraform_data.host").after.input).toEqual({ $sensitive: true, changed: true });
});

test("a replacement says what forces it, and a move where it came from", () => {
  expect(change("terraform_data.disk")).toMatchObject({
    action: "replace",
    forcedBy: ["triggers_replace"],
    createBeforeDestroy: true,
  });
  expect(change("terraform_data.new")).toMatchObject({ action: "none", movedFrom: "terraform_data.old" });
});

test("what is known stays beside what isn't", () => {
  expect(change("terraform_data.last").after.input).toEqual({ name: "known", id: { $unknown: true } });
});

test("references lead through a module's inputs and outputs", () => {
  expect(change("module.inner.terraform_data.this[0]").references).toEqual(["terraform_data.disk"]);
  expect(change("terraform_data.last").references).toEqual(["module.inner.terraform_data.this"]);
});
