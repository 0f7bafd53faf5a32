import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { packagePath } from "../../../src/support/package";
import { load } from "./support";

test("the JSON Schema and the reference page are up to date", () => {
  const { status, stderr } = spawnSync(
    process.execPath,
    ["-r", "tsx/cjs", "scripts/generate-site-docs.ts", "--check"],
    {
      cwd: packagePath(),
      encoding: "utf8",
    },
  );
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});

test("the example on the reference page loads", () => {
  const [, example] = /```yaml\n([^]*?)```/.exec(readFileSync(packagePath("docs/site-file.md"), "utf8"));
  expect(load(example).stages.map(({ name, mirrors }) => [name, mirrors.length])).toEqual([
    ["dev", 1],
    ["test", 1],
    ["prod", 2],
  ]);
});
