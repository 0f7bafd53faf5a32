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
  ['"list"', "list(string)"],
  ["map", "map(any)"],
])("reads the type %j, with a BOM and CRLF", async (text, expected) => {
  const { variables } = await read({
    "a.tf": `\uFEFFvariable "v" {\n type = ${text}\n}`.replaceAll("\n", "\r\n"),
  });
  expect(formatType(variables[0].type)).toBe(expected);
});

test("an override changes only the arguments that it names", async () => {
  const { variables } = await readModule(fixture("modules", "override"));
  expect(variables).toMatchObject([{ type: { kind: "number" }, required: false, default: { value: "1" } }]);
});

test("reads JSON, heredocs, providers and the whole chain of local modules", async () => {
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
  expect(await readModule(join(folder, "a"))).toMatchObject({
    variables: [{ name: "ports" }, { required: true, description: "one\n  ${two}\n" }],
    outputs: [{ type: { kind: "number" } }, { type: { kind: "string" } }],
    providers: [{ name: "aws", aliases: ["east"] }],
    requiredVersion: ">= 1.5",
    localModules: ["../b", "../b/c"],
  });
});

test("defaults come back as they were printed", async () => {
  const values = fc.sample(fc.jsonValue({ maxDepth: 3 }), { seed: 1, numRuns: 300 });
  const { variables } = await read({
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
])("the output %s has the type %s", async (value, expected) => {
  const { outputs } = await read({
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
  [{ "a.tf": '\nvariable "a" {\n  type = = 1\n}' }, /a\.tf:3:10: error: Invalid expression/],
  [{ "a.tf": '\nvariable "a" {\n' }, /a\.tf:2:14: error: Unclosed/],
  [{ "a.tf": 'variable "a" {\n type = string default = ""\n}' }, /a\.tf:2:16: .*share a line/],
  [{ "a.tf": 'variable "a" {\n type = lst(string)\n}' }, /a\.tf:2:9: .*lst\(string\) is not a type/],
  [{ "a.tf": 'variable "a" {}', "b.tf": '\nvariable "a" {}' }, /b\.tf:2:1: .*already declared at .*a\.tf:1/],
  [{ "override.tf": 'variable "a" {}' }, /overrides nothing/],
  [{ "a.tf": 'output "a" {}' }, /has no value/],
  [{ "a.tf.json": '{\n"variable": {,}}' }, /a\.tf\.json:2:14: error: this is not valid JSON/],
  [{ "a.tf.json": "[".repeat(100_000) }, /limit of 100 levels/],
  [{ "a.tf.json": `{"locals": {"a": ${"[".repeat(70)}${"]".repeat(70)}}}` }, /more than 64 levels/],
  [{ "a.tf": `locals { a = ${"[".repeat(5000)}${"]".repeat(5000)} }` }, /more than 64 levels/],
  [{ "a.tf": " ".repeat(9 * 2 ** 20) }, /8 MiB/],
  [{ "README.md": "" }, /no \.tf or \.tf\.json files/],
])("bad input is refused with its place (%#)", async (files, message) => {
  await expect(read(files)).rejects.toThrow(message);
});
