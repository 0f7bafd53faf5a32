import { matches, matchesAllOf } from "../../src/support/wildcard";

test.each([
  ["arn:*", "arn:a/b\nc", true],
  ["s3:?etObject", "s3:GetObject", true],
  ["s3:?etObject", "s3:etObject", false],
  ['a.b["c"]', 'a.b["c"]', true],
  ["a.b[0-9]", "a.b1", false],
  ["a.b", "a-b", false],
  ["a\\E*", "a\\Eb", true],
  ["", "a", false],
  ["a|b", "a", false],
  [["a", "b*"], "bc", true],
  [["a", "b"], "ab", false],
  [[], "", false],
])("%j against %j is %s", (pattern, text, expected) => {
  expect(matches(pattern, text)).toBe(expected);
});

test("one character doesn't cover another pattern's star", () => {
  expect(["ab", "a?", "a*"].map((other) => matchesAllOf("a?", other))).toEqual([true, true, false]);
});

test("many stars don't stall", () => {
  expect(matches(`${"*a".repeat(100)}*b*`, "a".repeat(5000))).toBe(false);
});
