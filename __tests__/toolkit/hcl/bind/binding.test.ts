import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bindModule } from "../../../../src/toolkit/hcl/source";
import { filesIn, fixture, folderWith } from "../../../helpers/folders";

function projectWith(files: Record<string, string> = {}) {
  const project = folderWith(files);
  const [out, lockFile] = [join(project, "bindings", "app.ts"), join(project, "mirrorform.lock.json")];
  const bind = (options = {}) =>
    bindModule({ source: fixture("modules", "shapes"), className: "App", out, lockFile, ...options });
  return { project, out, bind };
}

test("descriptions, defaults and deprecations become doc comments", async () => {
  const { bind, out } = projectWith();
  await bind();
  const text = readFileSync(out, "utf8");
  expect(text).toContain("Matches **\\/*.log");
  expect(text).toMatch(/@default 80 \*\/\s+readonly port\?/);
  expect(text).toContain("@deprecated Use maybe.");
});

test.each(["vpc", "Object", "A B"])("%s is refused as a class name", async (className) => {
  await expect(projectWith().bind({ className })).rejects.toThrow(className);
});

test.each([
  [{ "package.json": "{}" }, "__dirname"],
  [{ "package.json": '{ "type": "module" }' }, "import.meta.dirname"],
  [{ "package.json": '{ "type": "module" }', "bindings/package.json": "{}" }, "__dirname"],
])("with %j a binding finds its folder by %s", async (files, expression) => {
  const { bind, out } = projectWith(files);
  await bind();
  expect(readFileSync(out, "utf8").match(/__dirname|import\.meta\.dirname/g)).toEqual([expression]);
});

test("a local folder needs no lock file, and a check notices its change", async () => {
  const { bind, project, out } = projectWith();
  const source = folderWith({ "main.tf": 'variable "size" { default = 1 }' });
  await bind({ source });
  expect(Object.keys(filesIn(project))).toEqual(["bindings/app.ts"]);
  writeFileSync(out, `\uFEFF${readFileSync(out, "utf8").replaceAll("\n", "\r\n")}`);
  expect((await bind({ source, check: true })).status).toBe("current");
  writeFileSync(join(source, "main.tf"), 'variable "size" { default = 2 }');
  expect((await bind({ source, check: true })).status).toBe("stale");
});
