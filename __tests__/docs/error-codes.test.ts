import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { ERROR_CODES } from "../../src/support/error-codes";
import { packagePath } from "../../src/support/package";

test("commands.md lists every error code with its meaning, and no other", () => {
  const sections = readFileSync(packagePath("docs/commands.md"), "utf8").split(/^## /m);
  const table = sections.find((section) => section.startsWith("Error codes\n"));
  const rows = [...table.matchAll(/^\| `(.+?)` +\| (.+?) +\|$/gm)].map(([, code, meaning]) => [
    code,
    meaning,
  ]);
  expect(rows).toEqual(Object.entries(ERROR_CODES));
});

test("no code is promised that nothing gives", () => {
  const source = globSync("{src,stacks}/**/*.ts", { cwd: packagePath(), ignore: "**/error-codes.ts" })
    .map((file) => readFileSync(packagePath(file), "utf8"))
    .join("\n");
  expect(Object.keys(ERROR_CODES).filter((code) => !source.includes(`"${code}"`))).toEqual([]);
});
