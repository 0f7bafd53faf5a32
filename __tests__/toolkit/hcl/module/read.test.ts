import { join } from "node:path";
import fc from "fast-check";
import { formatType, formatValue, readModule } from "../../../../src/toolkit/hcl/module";
import { fixture, folderWith } from "../../../helpers/folders";

const read = (files: Record<string, string>) => readModule(folderWith(files));

test.each([
  ["list( # why\n string /* so */ )", "list(string)"],
  [
    "object({ a = optional(set(number), [1e3, -2])\n b : tuple([bool, any,]) })",
    "object({ a = optional(set(number), [1000, -2]), b = tuple([bool, any]) })",
  ],
  ["map", "map(any)"],
])("reads the type %j, with a BOM and CRLF", (text, expected) => {
  const { variables } = read({
    "a.tf": `\uFEFFvariable "v" {\n type = ${text}\n}`.replaceAll("\n", "\r\n"),
  });
  expect(formatType(variables[0].type)).toBe(expected);
});

const native = (type: string) => ({ "a.tf": `variable "v" {\n type = ${type}\n}` });
const json = (type: string) => ({ "a.tf.json": JSON.stringify({ variable: { v: { type } } }) });

test("JSON spells a type as text, and may leave out the elements of a list", () => {
  expect(formatType(read(json("list")).variables[0].type)).toBe("list(any)");
});

test.each([
  ['"string"', /in quotes\. Write string\./],
  ['"list"', /in quotes\. Write list\(string\)\./],
  ['map("string")', /in quotes/],
  ['"${string}"', /is not a type/],
  ["(string)", /is not a type/],
  ["set", /is not a type/],
  ["list(map)", /is not a type/],
  ["optional(string)", /is not a type/],
  ['object({ "a" = string })', /needs a plain name/],
])("the type %s is refused in both syntaxes, as Terraform refuses it", (type, message) => {
  expect(() => read(native(type))).toThrow(new RegExp(`a\\.tf:2:\\d+: .*${message.source}`));
  expect(() => read(json(type))).toThrow(new RegExp(`a\\.tf\\.json:1:19: .*${message.source}`));
});

test("a default that needs evaluating is kept as it is written", () => {
  const { variables } = read({
    "a.tf": 'variable "v" {\n default = /* an hour */ (60) * 60 # in seconds\n}',
  });
  expect(variables[0].default).toEqual({ text: "(60) * 60", value: undefined });
});

test("an override changes only the arguments that it names", () => {
  const { variables } = readModule(fixture("modules", "override"));
  expect(variables).toMatchObject([{ type: { kind: "number" }, required: false, default: { value: "1" } }]);
});

test("reads JSON, heredocs, providers and the whole chain of local modules", () => {
  const folder = folderWith({
    "a/main.tf.json": JSON.stringify({
      terraform: [
        { required_version: ">= 1.5", required_providers: { aws: { configuration_aliases: ["aws.east"] } } },
      ],
      variable: { "//": "note", ports: { type: "list(number)", default: [] } },
      output: { port: { value: "${var.ports[0]}" }, text: { value: "${1}-${2}" } },
      module: { b: { source: "../b/" } },
    }),
    "a/more.tf": "replaced by more.tofu",
    "a/more.tofu": 'variable "note" {\n description = <<-EOT\n    one\n      $${two}\n  EOT\n}',
    "b/main.tf": 'module "c" { source = "./c" }',
    "b/c/main.tf": "",
  });
  expect(readModule(join(folder, "a"))).toMatchObject({
    variables: [{ name: "ports" }, { required: true, description: "one\n  ${two}\n" }],
    outputs: [{ type: { kind: "number" } }, { type: { kind: "string" } }],
    providers: [{ name: "aws", aliases: ["east"] }],
    requiredVersion: ">= 1.5",
    localModules: ["../b", "../b/c"],
  });
});

test("defaults come back as they were printed", () => {
  const values = fc.sample(fc.jsonValue({ maxDepth: 3 }), { seed: 1, numRuns: 300 });
  const { variables } = read({
    "a.tf": values
      .map((value, index) => `variable "v${index}" { default = ${formatValue(value)} }`)
      .join("\n"),
  });
  expect(variables.map((variable) => JSON.stringify(variable.default?.value))).toEqual(
    values.map((value) => JSON.stringify(value)),
  );
});

test.each([
  ['"a-${x.y.id}"', "string"],
  ['"${x.y.id}"', undefined],
  ["local.ports", "list(number)"],
  ["local.loop", undefined],
  ["1 + var.rules.a.port > x.y.size", "bool"],
  ["-var.rules.a.port", "number"],
  ["{ for key, rule in var.rules : rule.port => key... }", "map(list(string))"],
  ["x.y.on ? length(x.y.ids) : null", "number"],
  ["x.y.on ? x.y.id : x.y.off ? 1 : 2", undefined],
  ['try(x.y[0].id, "")', undefined],
  ["concat(local.ports, [1])", "list(number)"],
  ["x.y[*].id", "list(any)"],
  ["x.y[*].ids[0]", "list(any)"],
  ["x.y.*.id", "list(any)"],
  ["x.y.*.id[0]", undefined],
])("the output %s has the type %s", (value, expected) => {
  const { outputs } = read({
    "a.tf": `variable "rules" { type = map(object({ port = number })) }
      locals {
        ports = [for rule in var.rules : rule.port]
        loop  = local.loop
      }
      output "o" { value = ${value} }`,
  });
  expect(outputs[0].type && formatType(outputs[0].type)).toBe(expected);
});

test.each([
  [{ "a.tf": '\nvariable "a" {\n  type = = 1\n}' }, /a\.tf:3:10: error: Expected an expression/],
  [{ "a.tf": '\nvariable "a" {\n' }, /a\.tf:2:1: error: This block has no closing/],
  [{ "a.tf": 'variable "a" {\n type = string default = ""\n}' }, /a\.tf:2:16: .*share a line/],
  [{ "a.tf": 'variable "a" {\n type = lst(string)\n}' }, /a\.tf:2:9: .*lst\(string\) is not a type/],
  [{ "a.tf": 'variable "a" {}', "b.tf": '\nvariable "a" {}' }, /b\.tf:2:1: .*already declared at .*a\.tf:1/],
  [{ "override.tf": 'variable "a" {}' }, /overrides nothing/],
  [{ "a.tf": 'output "a" {}' }, /has no value/],
  [{ "a.tf.json": '{\n"variable": {,}}' }, /a\.tf\.json:2:14: error: This is not valid JSON/],
  [{ "a.tf.json": "[".repeat(100_000) }, /limit of 100 levels/],
  [
    { "a.tf": `locals { a = ${"[".repeat(5000)}${"]".repeat(5000)} }` },
    /a\.tf:1:\d+: .*more than 200 levels/,
  ],
  [{ "a.tf": "a {\n".repeat(5000) }, /a\.tf:200:4: .*more than 200 levels/],
  [{ "a.tf": "locals {\n a = 1\n a = 2\n}" }, /a\.tf:3:2: .*already set at .*a\.tf:2/],
  [{ "a.tf": 'locals {\n a = "b\n}' }, /a\.tf:2:8: .*no line break/],
  [{ "a.tf": "a = 1" }, /Only blocks belong/],
  [{ "a.tf.json": '{"locals": {\n"a": "${1 +}"}}' }, /a\.tf\.json:2:1: .*Expected an expression/],
  [{ "a.tf": " ".repeat(9 * 2 ** 20) }, /8 MiB/],
  [{ "README.md": "" }, /no \.tf or \.tf\.json files/],
])("bad input is refused with its place (%#)", (files, message) => {
  expect(() => read(files)).toThrow(message);
});
