import { lifetimeOf, LIFETIMES } from "../../../src/mirror/kinds/caching";
import { LABELLED, labelOf, SPELLINGS } from "./cases";

test.each(LABELLED)("$path is $label", ({ kinds, path, label }) => {
  expect(labelOf(LIFETIMES[lifetimeOf(kinds, path)])).toBe(label);
});

test.each(SPELLINGS.map((row) => row.slice(0, 3)))("in a mirror of %j, %s is %s", (kinds, path, lifetime) => {
  expect(lifetimeOf(kinds, path)).toBe(lifetime);
});

test("an escape that is broken, or is not UTF-8, is no error", () => {
  expect(lifetimeOf(["apt"], "/m/pool/%FF%z_1_all.deb")).toBe("versioned");
});
