import { referencesIn } from "../../../../src/toolkit/hcl/syntax/references";

const found = (json: unknown) =>
  referencesIn(json).map(({ address, steps }) => [address, ...steps].join(" "));

test.each([
  ["keys and nested values count", { "${local.k}": [{ a: "x${var.v}" }] }, ["local.k", "var.v"]],
  ["text refers to nothing", ["aws_vpc.a.id", "$${var.no}", '${"aws_vpc.a"}', 1, null], []],
  ["a data source's address has three parts", "${data.aws_ami.base.id}", ["data.aws_ami.base id"]],
  ["constant indexes are steps", '${module.a.b["c"][0].d}', ["module.a b c 0 d"]],
  ["steps end at a computed index", "${module.a.b[var.key].c}", ["module.a b", "var.key"]],
  ["steps end at a splat", "${aws_subnet.a[*].id}", ["aws_subnet.a"]],
  ["loop variables are left out", '${[for v in var.all : file("a.txt", v.id)]}', ["var.all"]],
  ["a directive's variables end with it", "%{for v in var.all}${v.a}%{endfor}${v.b}", ["var.all", "v.b"]],
  ["what can't be parsed is passed over", ["${var.a", "${var.b}"], ["var.b"]],
])("%s", (_, json, expected) => expect(found(json)).toEqual(expected));
