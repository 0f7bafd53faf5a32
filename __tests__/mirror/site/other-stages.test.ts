import { loadSite } from "../../../src/mirror/site/load";
import { siteOver } from "./blueprint/support";
import { load, mistakes, siteWith } from "./support";

test("other stages are named in full, and a bare name is this site's", () => {
  expect(load(siteWith("")).otherStages).toEqual([]);
  expect(load(siteWith("otherStages: old, campus/dev, test/old")).otherStages).toEqual([
    "test/old",
    "campus/dev",
  ]);
});

test.each([
  ["otherStages: [old, dev]", '1:20: otherStages: "dev" is a stage of this file.'],
  ["otherStages: test/dev", '1:14: otherStages: "test/dev" is a stage of this file.'],
  ["otherStages: [a/b/c]", '1:15: otherStages: "a/b/c" is not a valid stage name.'],
  ["stages: { dev: { otherStages: [old] } }", '1:18: Unknown key "otherStages".'],
])("%s is refused", (text, start) => {
  expect(mistakes(siteWith(text))).toEqual([expect.stringContaining(start)]);
});

test("other stages are not inherited from a blueprint", () => {
  const base = "mirrors: [debian]\notherStages: [old]";
  expect(loadSite(siteOver(base, "")).otherStages).toEqual([]);
  expect(loadSite(siteOver(base, "otherStages: [older]")).otherStages).toEqual(["test/older"]);
});
