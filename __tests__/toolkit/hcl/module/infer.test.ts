import { formatType, readModule } from "../../../../src/toolkit/hcl/module";
import { readAttributeTypes } from "../../../../src/toolkit/hcl/source/schema-pins";
import { attributeTypes } from "../../../../src/toolkit/terraform/resource-types";
import { folderWith } from "../../../helpers/folders";

const port = { attributes: { port: { type: "number" } } };
const SCHEMA = {
  resource_schemas: {
    x_box: {
      block: {
        attributes: {
          id: { type: "string" },
          size: { type: "number" },
          zones: { type: ["set", "string"] },
          tags: { type: ["map", "string"] },
          loose: { type: "dynamic" },
          odd: { type: ["object", { "a b": "string" }] },
          by_name: { nested_type: { nesting_mode: "map", ...port } },
        },
        block_types: {
          rule: { nesting_mode: "set", block: port },
          only: { nesting_mode: "list", block: port },
          timeouts: { nesting_mode: "single", block: port },
        },
      },
    },
  },
  data_source_schemas: { x_box: { block: { attributes: { id: { type: "number" } } } } },
};

function typesIn(files: Record<string, string>) {
  const { outputs } = readModule(folderWith(files), (provider, type) =>
    provider === "acme/x" ? readAttributeTypes(attributeTypes(SCHEMA, type)) : undefined,
  );
  return outputs.map(({ type }) => (type ? formatType(type) : "any"));
}

const REQUIRED = 'terraform {\n required_providers {\n x = { source = "acme/x" }\n }\n}\n';

test.each([
  ["x_box.one.id", "string"],
  ["resource.x_box.one.size", "number"],
  ["data.x_box.one.id", "number"],
  ["x_box.foreign.id", "any"],
  ["x_box.one.absent", "any"],
  ["x_box.one.loose", "any"],
  ["x_box.one.odd", "any"],
  ["x_box.one.rule", "set(object({ port = number }))"],
  ["x_box.one.only", "list(object({ port = number }))"],
  ["x_box.one.timeouts", "object({ port = number })"],
  ["x_box.one.by_name", "map(object({ port = number }))"],
  ["x_box.one[*].id", "list(string)"],
  ["x_box.some[*].rule[*].port", "list(list(number))"],
  ["x_box.some[*].only[0].port", "list(number)"],
  ["x_box.some.*.only[0]", "list(object({ port = number }))"],
  ["(x_box.some[*].id)[0]", "string"],
  ["values(x_box.keyed)[*].size", "list(number)"],
  ["{ for key, box in x_box.keyed : key => box.zones }", "map(set(string))"],
  ["one(x_box.some[*].size)", "number"],
  ["try(x_box.some[0].id, null)", "string"],
  ["try(x_box.some[0].tags, {})", "map(string)"],
  ["try(x_box.some[0].zones, [])", "set(string)"],
  ['try(x_box.some[0].size, "")', "any"],
  ['try(x_box.some[0].rule, "")', "any"],
  ["try(x_box.some[0].id, [])", "any"],
  ["try(x_box.some[0].timeouts, {})", "map(number)"],
  ["[for key, zone in try(x_box.some[0].zones, [1]) : key]", "list(any)"],
  ['coalesce(x_box.one.size, "none")', "string"],
  ["coalesce(one(x_box.some[*].id), 1)", "any"],
  ["var.on ? x_box.some[0].id : 1", "any"],
  ["var.on ? { a = 1, b = null } : { a = 2, b = x_box.one.id }", "object({ a = number, b = string })"],
  ['lookup(x_box.one, "size", null)', "number"],
  ["flatten([x_box.some[*].zones, []])", "list(string)"],
  ["merge(x_box.some[*].tags...)", "map(string)"],
  ["module.inner.id", "string"],
  ["module.inner.given", "number"],
  ["module.inner.fallback", "bool"],
  ['module.many["a"].given', "set(string)"],
  ["module.remote.id", "any"],
])("the output %s has the type %s", (value, expected) => {
  const types = typesIn({
    "main.tf": `${REQUIRED}
      variable "on" { type = bool }
      resource "x_box" "one" {}
      resource "x_box" "some" { count = 2 }
      resource "x_box" "keyed" { for_each = {} }
      resource "x_box" "foreign" { provider = y.east }
      data "x_box" "one" {}
      module "inner" {
        source = "./inner"
        given  = x_box.one.size
      }
      module "many" {
        source   = "./inner"
        for_each = x_box.keyed
        given    = each.value.zones
      }
      module "remote" { source = "acme/remote/x" }
      output "o" { value = ${value} }`,
    "inner/main.tf": `${REQUIRED}
      variable "given" {}
      variable "fallback" { default = true }
      resource "x_box" "this" {}
      output "id" { value = x_box.this.id }
      output "given" { value = var.given }
      output "fallback" { value = var.fallback }`,
  });
  expect(types).toEqual([expected]);
});

test("resources and calls in JSON, and a count from an override, give their types too", () => {
  const main = {
    resource: { x_box: { "//": "note", a: { id: "${" }, b: { for_each: "${{}}" } } },
    module: { echo: { source: "./echo", given: "${x_box.b.key.size}" } },
    output: { a: { value: "${x_box.a[0].id}" }, b: { value: "${module.echo.given}" } },
  };
  const types = typesIn({
    "main.tf.json": JSON.stringify(main),
    "override.tf": `${REQUIRED}resource "x_box" "a" { count = 1 }`,
    "echo/main.tf": 'variable "given" {}\noutput "given" { value = var.given }',
  });
  expect(types).toEqual(["string", "number"]);
});

test("modules that call or feed themselves are read to an end", () => {
  const call = (name: string) => `module "${name}" { source = "./" }\n`;
  const endless = {
    "a.tf": `${call("a")}${call("b")}output "o" { value = module.a.o == 1 ? module.a.o : module.b.o }`,
  };
  const circular = {
    "a.tf": 'module "m" {\n source = "./m"\n given = module.m\n}\noutput "o" { value = module.m.given }',
    "m/a.tf": 'variable "given" {}\noutput "given" { value = var.given }',
  };
  expect([endless, circular].flatMap(typesIn)).toEqual(["any", "any"]);
});

test.each([
  ["string", 'contains(["a", "b", "a"], var.v)', ["a", "b"]],
  ["string", 'var.v == null || contains(toset(["a"]), var.v)', ["a"]],
  ["string", 'var.v != "" ? contains(["a"], var.v) : true', ["a", ""]],
  ["string", 'contains(["a", "b"], var.v) && length(var.v) > 0', ["a", "b"]],
  ["number", "var.v == null ? true : contains([-1, 2], var.v)", [-1, 2]],
  ["any", 'contains(["a"], var.v)', ["a"]],
  ["list(string)", 'alltrue([for item in var.v : contains(["a"], item)])', ["a"]],
  ["list(string)", 'alltrue([for item in var.v : contains(["a"], item) if item != "b"])', undefined],
  ["string", '!contains(["a"], var.v)', undefined],
  ["string", 'contains(["a"], lower(var.v))', undefined],
  ["string", 'contains(["a"], var.other)', undefined],
  ["string", 'contains(["a", local.b], var.v)', undefined],
  ["string", 'contains(["a"], var.v) || startswith(var.v, "x")', undefined],
  ["string", 'var.strict ? contains(["a"], var.v) : true', undefined],
  ["string", 'can(contains(["a"], var.v))', undefined],
])("a %s for which %s is one of %j", (type, condition, expected) => {
  const validation = { condition: `\${${condition}}` };
  for (const files of [
    { "a.tf": `variable "v" {\n type = ${type}\n validation { condition = ${condition} }\n}` },
    { "a.tf.json": JSON.stringify({ variable: { v: { type, validation: [validation] } } }) },
  ])
    expect(readModule(folderWith(files)).variables[0].choices).toEqual(expected);
});
