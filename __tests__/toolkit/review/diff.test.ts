import fc from "fast-check";
import { align } from "../../../src/toolkit/review/diff/align";
import { diffAttributes } from "../../../src/toolkit/review/diff/attributes";
import { withNote } from "../../../src/toolkit/review/outline";
import { base64, gzipped, SENSITIVE, UNKNOWN } from "../../helpers/plans";

const show = (before, after, forcedBy?) =>
  diffAttributes(before, after, forcedBy).map(
    (line) => `${"  ".repeat(line.depth)}${line.sign || " "} ${withNote(line)}`,
  );
const edits = (before, after) =>
  show(before, after)
    .map((line) => line.trim())
    .filter((line) => /^[+-]/.test(line));

test("an update shows what changes, and counts the rest", () => {
  expect(
    show(
      { id: "a", size: 1, old: "x", same: 1, unset: null },
      { id: "a", size: UNKNOWN, new: true, same: 1, unset: null },
    ),
  ).toEqual([
    '  id   = "a"',
    "+ new  = true",
    '- old  = "x" -> null',
    "~ size = 1 -> (known after apply)",
    "  # (1 unchanged attribute hidden)",
  ]);
});

test("a nested attribute that forces a replacement is marked, and its parents are not", () => {
  expect(show({ rule: [{ port: 1 }] }, { rule: [{ port: 2 }] }, ["rule[0].port"])).toEqual([
    "~ rule {",
    "  ~ port = 1 -> 2 # forces replacement",
    "  }",
  ]);
});

test("a value that is sensitive on one side is shown on neither", () => {
  expect(show({ a: "hunter2", b: SENSITIVE }, { a: SENSITIVE, b: "hunter2" })).toEqual([
    "~ a = (sensitive value)",
    "~ b = (sensitive value)",
  ]);
});

test("an element put in front of a list doesn't shift the others", () => {
  expect(edits({ zones: ["b", "c"] }, { zones: ["a", "b", "c"] })).toEqual(['+ "a"']);
});

test("an edited block is matched with the one most like it", () => {
  const after = [
    { key: "new", value: "0" },
    { key: "team", value: "2" },
  ];
  expect(show({ tag: [{ key: "team", value: "1" }] }, { tag: after }).slice(0, 4)).toEqual([
    "~ tag {",
    '    key   = "team"',
    '  ~ value = "1" -> "2"',
    "  }",
  ]);
});

test.each([base64, gzipped])("user data is decoded and compared by line (%p)", (encode) => {
  expect(edits({ user_data: encode("a\nb\n") }, { user_data: encode("a\nc\n") })).toEqual(["- b", "+ c"]);
});

test("user data that would unpack to more than the limit stays encoded", () => {
  const [first] = show(null, { user_data: gzipped("a".repeat(2 ** 21)) });
  expect(first).toBe("+ user_data = <<-EOT");
});

test("JSON that differs only in layout says so", () => {
  expect(show({ policy: '{"a":1,"b":2}' }, { policy: '{ "b": 2, "a": 1 }' })).toEqual([
    "~ policy = (the same text, encoded or laid out differently)",
  ]);
});

test("a change in the last digit of a long number isn't rounded away", () => {
  expect(show({ doc: "[9007199254740992]" }, { doc: "[9007199254740993]" })[0]).toContain("993]");
});

test("a change at the end of a very long line is shown", () => {
  const start = "x".repeat(400_000);
  expect(edits({ text: `${start}old` }, { text: `${start}new` })).toEqual(["- old", "+ new"]);
});

test("a huge rewrite is cut short, and says by how much", () => {
  const text = (word) => Array.from({ length: 20_000 }, (_, index) => `${word} ${index}`).join("\n");
  const lines = show({ text: text("old") }, { text: text("new") });
  expect(lines).toHaveLength(1003);
  expect(lines.at(-2)).toContain("(39000 more lines of this value left out)");
});

test("an alignment loses and invents nothing", () => {
  const list = fc.array(fc.constantFrom("a", "b", "c"), { maxLength: 12 });
  const property = fc.property(list, list, (before, after) => {
    const runs = align(before, after, String);
    expect(runs.flatMap((run) => ("kept" in run ? run.kept : run.removed))).toEqual(before);
    expect(runs.flatMap((run) => ("kept" in run ? run.kept : run.added))).toEqual(after);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("any two different values give a marked line", () => {
  const value = fc.jsonValue({ maxDepth: 3 }).map((each) => JSON.parse(JSON.stringify(each)));
  const property = fc.property(value, value, (before, after) => {
    const isMarked = diffAttributes({ before }, { before: after }).some(({ sign }) => sign !== "");
    expect(isMarked).toBe(JSON.stringify(before) !== JSON.stringify(after));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
