import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/core/package";
import { folderWith } from "../support/folders";
import { succeed } from "../support/run";

const PADDING = `// ${"long enough to be kept ".repeat(200)}`;

/** The command's own first file, in front of a bundle that only prints a word. */
function setUp() {
  const home = folderWith({ "main.js": readFileSync(packagePath("dist/src/cli/main.js")) });
  const release = (word) => writeFileSync(join(home, "run.js"), `console.log("${word}");\n${PADDING}`);
  const start = async (cache = join(home, "cache")) => {
    const env = { ...process.env, MIRRORFORM_CACHE: cache };
    return (await succeed([process.execPath, join(home, "main.js"), "plan"], { env })).trim();
  };
  release("old");
  return { home, release, start, kept: join(home, "cache/code", process.version) };
}

test("a new release of the same length never runs the bytecode of the last", async () => {
  const { release, start, kept } = setUp();
  expect([await start(), await start()]).toEqual(["old", "old"]);
  expect(readdirSync(kept)).toEqual(["plan"]);
  release("new");
  expect(await start()).toBe("new");
});

test("damaged bytecode is replaced and not run", async () => {
  const { start, kept } = setUp();
  await start();
  const file = join(kept, "plan");
  const damaged = readFileSync(file, "latin1").replace("old", "bad");
  expect(damaged).toContain("bad");
  writeFileSync(file, damaged, "latin1");
  expect(await start()).toBe("old");
  expect(readFileSync(file, "latin1")).not.toContain("bad");
});

test("a run that gets further than the first adds its bytecode, and a shorter one leaves it", async () => {
  const { home, start, kept } = setUp();
  writeFileSync(
    join(home, "run.js"),
    `function rest() { console.log("reached" + require("./more.js")); }
    if (require("node:fs").existsSync(__dirname + "/more.js")) rest();\n${PADDING}`,
  );
  const bytecode = () => readFileSync(join(kept, "plan"), "latin1");
  await start();
  expect(bytecode()).not.toContain("reached");

  writeFileSync(join(home, "more.js"), `module.exports = "!";`);
  expect(await start()).toBe("reached!");
  expect(bytecode()).toContain("reached");

  const { ino } = statSync(join(kept, "plan"));
  expect(await start()).toBe("reached!");
  expect(statSync(join(kept, "plan")).ino).toBe(ino);
  rmSync(join(home, "more.js"));
  expect(await start()).toBe("");
  expect(statSync(join(kept, "plan")).ino).toBe(ino);
});

test("the packages that cdktf seldom needs load when they are first used", async () => {
  const { home, start } = setUp();
  symlinkSync(packagePath("node_modules"), join(home, "node_modules"));
  writeFileSync(
    join(home, "run.js"),
    `const [archiver, semver] = [require("archiver"), require("semver")];
    const loaded = () => ["archiver", "semver"].filter((id) => require.resolve(id) in require.cache).length;
    console.log(loaded(), archiver("zip").pointer(), semver.satisfies("1.2.3", ">=1.2"), loaded());`,
  );
  expect(await start()).toBe("0 0 true 2");
});

test("a cache that can't be written stops no command", async () => {
  const { home, start } = setUp();
  expect(await start(join(home, "main.js", "under-a-file"))).toBe("old");
});
