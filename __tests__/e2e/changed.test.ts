import { readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { apply, plan } from "../../src/toolkit/engine";
import { renderReport } from "../../src/operations/reports";
import { approve, appWith, certaintiesOf, from, resultsOf, running } from "../toolkit/engine/support";
import { folderWith } from "../helpers/folders";
import { succeed } from "../helpers/run";

// Each test goes on from the one before, and leaves every stack applied.
const base = (size, resources = {}) => ({
  resources: { it: { input: size }, ...resources },
  outputs: { size, id: "${terraform_data.it.id}" },
});
const stacks = {
  base: base("small"),
  sized: { needs: ["base"], resources: { it: { input: from("base", "size") } }, outputs: { fixed: 1 } },
  named: { needs: ["base"], resources: { it: { input: from("base", "id") } } },
  last: { needs: ["sized"], resources: { it: { input: from("sized", "fixed") } } },
};
const app = appWith(stacks);
const edit = (changes) => app.edit(Object.assign(stacks, changes));
const planChanged = (options = {}) => plan(app.target(), { changed: true, ...options });
const planned = async () => (await planChanged()).stacks.map(({ name }) => name);
const applyChanged = async () => resultsOf(await apply(app.target(), { approve, changed: true }));

beforeAll(() => (process.env.MIRRORFORM_CACHE = folderWith()));

test("every stack is planned at first, and Terraform runs for none once they are applied", async () => {
  expect(Object.values(await applyChanged())).toEqual(["applied", "applied", "applied", "applied"]);

  const events = [];
  const again = await planChanged({ onEvent: ({ type }) => events.push(type) });
  expect(events).toEqual(["planned"]);
  expect(await renderReport(again, "text")).toMatch(
    /base, sized, named, last: Unchanged.*Drift there isn't seen/,
  );
});

test("a stack is planned only if an output that it reads will change, and such a plan can be saved", async () => {
  edit({ base: base("large") });
  const out = join(folderWith(), "saved");
  expect(certaintiesOf(await planChanged({ out }))).toEqual({ base: "exact", sized: "preview" });
  expect(resultsOf(await apply(app.target(), { approve, plan: out }))).toEqual({
    base: "applied",
    sized: "applied",
  });
  expect(await planned()).toEqual([]);
});

test("what plain Terraform applied is planned, and so is a stack that reads it", async () => {
  app.edit({ base: base("huge") });
  const cwd = join(app.folder, "stacks/base");
  await succeed(["terraform", "init"], { cwd });
  await succeed(["terraform", "apply", "-auto-approve"], { cwd });
  edit({});
  expect(await applyChanged()).toEqual({ base: "applied", sized: "unchanged" });
  expect(await planned()).toEqual([]);
});

test("a failed apply is planned again, even with the configuration and the state put back", async () => {
  const stateFile = join(app.folder, "named.tfstate");
  const state = readFileSync(stateFile);
  app.edit({ named: { ...stacks.named, resources: { ...stacks.named.resources, bad: running("false") } } });
  expect(await applyChanged()).toEqual({ named: "failed" });
  edit({});
  writeFileSync(stateFile, state);
  expect(await applyChanged()).toEqual({ named: "unchanged" });
});

test("a receipt that is damaged or of a later format means that the stack is planned", async () => {
  const receipt = (name) => join(app.folder, `${name}.tfstate.applied.json`);
  writeFileSync(receipt("named"), "{");
  writeFileSync(receipt("last"), readFileSync(receipt("last"), "utf8").replace('"format": 1', '"format": 2'));
  expect(await applyChanged()).toEqual({ named: "unchanged", last: "unchanged" });
});

test("stacks keep their order through one that is left out", async () => {
  edit({
    base: base("large", { bad: running("false") }),
    last: { ...stacks.last, resources: { more: {} } },
  });
  expect(await applyChanged()).toEqual({ base: "failed", last: "skipped" });
});

test("a variable, a nested local module and a state outside the app each count as a change", async () => {
  const modules = folderWith({
    "outer/main.tf": 'module "inner" {\n  source = "../inner"\n}\n',
    "inner/main.tf": 'resource "terraform_data" "it" {}\n',
  });
  const other = appWith({
    varied: { resources: { it: { input: "${var.size}" } } },
    built: {},
    reader: { resources: { it: {} } },
  });
  const add = (name, blocks) => {
    const file = join(other.folder, "stacks", name, "cdk.tf.json");
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), ...blocks }));
  };
  add("varied", { variable: { size: { default: "small" } } });
  add("built", {
    module: { outer: { source: relative(join(other.folder, "stacks/built"), join(modules, "outer")) } },
  });
  const far = { backend: "local", config: { path: join(app.folder, "sized.tfstate") } };
  add("reader", { data: { terraform_remote_state: { far } } });
  const names = async () => (await plan(other.target(), { changed: true })).stacks.map(({ name }) => name);
  await apply(other.target(), { approve });
  expect(await names()).toEqual(["reader"]);

  process.env.TF_VAR_size = "large";
  writeFileSync(join(modules, "inner/main.tf"), "");
  expect(await names()).toEqual(["varied", "built", "reader"]);
});

test("it is refused for a destroy and for a saved plan", async () => {
  await expect(planChanged({ destroy: true })).rejects.toThrow("changed can't be used with destroy");
  await expect(apply(app.target(), { approve, changed: true, plan: "saved" })).rejects.toThrow(
    "as it was made",
  );
});
