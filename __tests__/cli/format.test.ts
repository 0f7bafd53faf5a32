import { table } from "../../src/cli/format";

test("text in a table can't steer the terminal or forge a row", () => {
  expect(
    table([
      ["a\x1b[2J\nb", "c"],
      ["\u202e\x9b", "d"],
    ]),
  ).toBe("a\\u001b[2J\\nb  c\n\\u202e\\u009b   d");
});
