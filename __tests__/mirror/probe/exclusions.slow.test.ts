import { execFileSync } from "node:child_process";
import { watchedMirrors } from "../../../src/aws/insight/mirror-lists";
import { mayExclude } from "../../../src/mirror/probe/exclusions";
import { stageWith } from "../tunasync/jobs/support";
import { filesIn, folderWith } from "../../helpers/folders";

const PATHS = [
  "a.deb",
  "pool/a.deb",
  "pool/main/g++_1.deb",
  "pool/main/b_mips.deb",
  "other/pool/c.rpm",
  "main",
];

test.each([
  "*.deb",
  "/a.deb",
  "pool",
  "/pool/",
  "main/",
  "pool/*.deb",
  "pool/**.deb",
  "/pool/***",
  "g++_?.deb",
  "[ab]_*",
])("the probe takes %s to name what rsync leaves out", (pattern) => {
  const [from, to] = [folderWith(Object.fromEntries(PATHS.map((path) => [path, ""]))), folderWith()];
  execFileSync("rsync", ["-r", `--exclude=${pattern}`, `${from}/`, to]);
  expect(PATHS.filter((path) => !mayExclude(pattern, path)).sort()).toEqual(Object.keys(filesIn(to)).sort());
});

test("the watcher is given the patterns of exclude, its file and rsync's options", () => {
  const stage = stageWith({
    exclude: ["a"],
    excludeFile: "./list",
    shipped: { list: "# comment\nb\n- c\n+ kept\n" },
    rsync: { options: ["--exclude=d", "--exclude", "e", "--filter=- f", "--bwlimit=1m"] },
  });
  expect(watchedMirrors(stage)[0].exclusions).toEqual([..."abcdef"]);
});
