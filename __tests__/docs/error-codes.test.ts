import { readFileSync } from "node:fs";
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
