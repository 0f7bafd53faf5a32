import { describeUpdate } from "../../../../src/cli/blueprint-text";

test("a blueprint's text can neither add a line to an update's review nor turn one round", () => {
  const after = { key: "mirrors.a.command", value: "./a.sh \u202e", origin: "file", file: "b.yaml", line: 2 };
  const text = describeUpdate({
    before: [],
    after: [],
    changes: [{ key: after.key, after, stages: ["dev"] }],
    overrides: [],
    files: ["a\nb\x1b"],
  });
  expect(text.split("\n")).toEqual([
    "Changes to the effective site:",
    '  + mirrors.a.command: "./a.sh \\u202e"  # b.yaml:2, in dev',
    "",
    "Files that differ:",
    "  a\\nb\\u001b",
  ]);
});
