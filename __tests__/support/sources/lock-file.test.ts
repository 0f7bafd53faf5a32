import { readFileSync } from "node:fs";
import { join } from "node:path";
import { LockFile } from "../../../src/support/sources/lock-file";
import { folderWith } from "../../helpers/folders";

const lockWith = (text: string) => new LockFile(join(folderWith({ "lock.json": text }), "lock.json"));

test("writing keeps unknown sections and sorts keys", () => {
  const lock = lockWith('{"other": {"b": 1, "a": 2}, "formatVersion": 1}');
  lock.set("modules", "x", { z: 1, y: 2 });
  expect(readFileSync(lock.file, "utf8").replace(/\s/g, "")).toBe(
    '{"formatVersion":1,"modules":{"x":{"y":2,"z":1}},"other":{"a":2,"b":1}}',
  );
});

test.each([
  ['{\n"formatVersion": 1,\n<<<<<<< HEAD\n}', /lock.json:3: error: .*not valid JSON/],
  ["", /lock.json:1: error: .*not valid JSON/],
  ["[]", /formatVersion/],
  ['{\n"formatVersion": 2}', /lock.json:2: .*Upgrade/],
  ['{"formatVersion": 1,\n"modules": []}', /lock.json:2: .*must be an object/],
  ['{"formatVersion": 1, "modules": {"x": {\n\n"hash": 1}}}', /lock.json:3: .*no valid "hash"/],
])("the lock file %j is refused with its line", (text, message) => {
  expect(() => lockWith(text).section("modules", () => "hash")).toThrow(message);
});
