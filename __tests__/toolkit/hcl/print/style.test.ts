import { printHcl, RawNumber } from "../../../../src/toolkit/hcl/print";

const attribute = (name, json, kind = "expression") => ({
  kind: "attribute",
  name,
  value: { kind, json },
  path: `locals.${name}`,
});
const print = (json, kind) => printHcl([attribute("x", json, kind)]).slice("x = ".length, -1);

test.each([
  ["a $ or % never escapes the tag after it", "$% %{~if a}b%{endif}", '"${"$%"}%{if a}b%{endif}"'],
  ["a lone interpolation is bare", '${"${var.a.0.id}"}', "var.a[0].id"],
  ["only needed parentheses stay", "${((2 + 3) * (length(var.a)))}", "(2 + 3) * length(var.a)"],
  ["provider functions are calls", "${provider::aws::arn_parse( var.a )}", "provider::aws::arn_parse(var.a)"],
  ["precise numbers keep their digits", new RawNumber("12345678901234567890.5"), "12345678901234567890.5"],
  [
    "a script is a heredoc that it cannot end",
    "cat <<EOT\n$${A}\nEOT\n",
    "<<-EOT2\n  cat <<EOT\n  $${A}\n  EOT\nEOT2",
  ],
  ["text without a final newline gains none", "a\nb\nc", "chomp(<<-EOT\n  a\n  b\n  c\nEOT\n)"],
  ["JSON becomes jsonencode", '{"a":1,"b":[true]}', "jsonencode({\n  a = 1\n  b = [true]\n})"],
  ["JSON that jsonencode would reorder stays text", '{"b":1,"a":2}', '"{\\"b\\":1,\\"a\\":2}"'],
  ["JSON around a reference stays text", '{"a":"${var.a}"}', '"{\\"a\\":\\"${var.a}\\"}"'],
  [
    "a policy reads as if written by hand",
    '${jsonencode({"Version" = "2012-10-17", "Statement" = [{"Effect" = "Allow", "Resource" = "${var.arn}/*"}]})}',
    'jsonencode({\n  Version = "2012-10-17"\n  Statement = [\n    {\n      Effect   = "Allow"\n      Resource = "${var.arn}/*"\n    },\n  ]\n})',
  ],
])("%s", (_, json, hcl) => expect(print(json)).toBe(hcl));

const LONG = "x".repeat(80);

test.each([
  [
    "with a final newline",
    `{"a":"${LONG}","b":"..."}\n`,
    `format("%s\\n", jsonencode({\n  a = "${LONG}"\n  b = "..."\n}))`,
  ],
  [
    "in another order",
    `{"b":"${LONG}","a":[1,{"c":"],"}]}`,
    `replace(<<-EOT\n  {\n    "b":"${LONG}",\n    "a":[1,{"c":"],"}]\n  }\nEOT\n, "/\\n */", "")`,
  ],
  [
    "around a value that may hold a line break",
    `["${LONG}", "\${var.anything}"]`,
    `join("", [\n  "[",\n  "\\"${LONG}\\", ",\n  "\\"\${var.anything}\\"",\n  "]",\n])`,
  ],
])("long JSON %s takes several lines", (_, json, hcl) => expect(print(json)).toBe(hcl));

test("long text in brackets, and JSON where no function is allowed, stay as they are", () => {
  expect(print(`[warn] ${LONG}, ${LONG} [1,2]`)).not.toContain("\n");
  expect(print(`{"b":"${LONG}","a":"${LONG}"}`, "literal")).not.toContain("\n");
});

test("addresses and types lose their quotes, and literal text stays text", () => {
  expect(print(["${aws_vpc.a}", "module.b"], "bare")).toBe("[aws_vpc.a, module.b]");
  expect(print({ "aws.edge": "aws.us" }, "bare")).toBe("{\n  aws.edge = aws.us\n}");
  expect(printHcl([attribute("type", "list", "bare")])).toBe("type = list(any)\n");
  expect(print("${a}\nb\nc", "literal")).toBe('"$${a}\\nb\\nc"');
});

test("blocks stand apart, and a comment inside an expression is kept above it", () => {
  const body = [
    attribute("a", "${1 /* why */}"),
    { kind: "block", type: "inner", labels: [], body: [] },
    attribute("b", 2),
  ];
  expect(printHcl([{ kind: "block", type: "outer", labels: ["x"], body }])).toBe(
    'outer "x" {\n  # why\n  a = 1\n\n  inner {}\n\n  b = 2\n}\n',
  );
});

test.each([
  ["\ud800", /surrogate/],
  ["${var.a", /Expected "}"/],
  ['${f("a\nb")}', /line break/],
  ["%{if true}a", /endif/],
  [`\${${"(".repeat(100_000)}`, /200 levels/],
])("a value that can't be printed is refused with its place (%#)", (json, message) => {
  expect(() => print(json)).toThrow(
    expect.objectContaining({ path: "locals.x", message: expect.stringMatching(message) }),
  );
});
