import { outsideChanges } from "../../../../src/toolkit/engine/inspect/outside";

interface Setting {
  others?: [string, Record<string, unknown>][];
  expressions?: object;
  sensitive?: object;
}

function changes(
  type: string,
  before: object,
  after: object,
  { others = [], expressions, sensitive }: Setting = {},
) {
  const address = `${type}.a`;
  const sides = { before: { id: "me", ...before }, after: { id: "me", ...after } };
  const change = { actions: ["update"], ...sides, before_sensitive: sensitive, after_sensitive: sensitive };
  const plan = {
    resource_drift: [{ address, mode: "managed", type, change }],
    configuration: { root_module: { resources: [{ address, expressions }] } },
  };
  const instances = others.map(([other, attributes]) => ({ type: other, attributes }));
  return outsideChanges(plan, { instances })
    .flatMap(({ attributes }) => attributes)
    .map((each) => [each.path, each.before, each.after]);
}

test("blanks in place of null, the layout of JSON and gauges are no drift", () => {
  const before = {
    tags: null,
    token: null,
    rule: [{ on: null }],
    policy: '{"a":1,"b":2}',
    size_in_bytes: [{ value: 1 }],
  };
  const after = {
    tags: {},
    token: "",
    rule: [{ on: false }],
    policy: '{ "b":2, "a":1 }',
    size_in_bytes: [{ value: 2 }],
  };
  expect(changes("aws_efs_file_system", before, after, { sensitive: { token: true } })).toEqual([]);
});

test("a tag, even an empty one, a size and a new order are drift, each told once", () => {
  const before = { tags: null, tags_all: { team: "a" }, max_size: 2, order: ["a", "b"] };
  const after = { tags: { note: "" }, tags_all: { team: "b", note: "" }, max_size: 0, order: ["b", "a"] };
  expect(changes("aws_autoscaling_group", before, after)).toEqual([
    ["tags.note", null, ""],
    ["tags_all.team", "a", "b"],
    ["max_size", 2, 0],
    ["order", ["a", "b"], ["b", "a"]],
  ]);
});

test("a changed secret is drift, and shows neither its keys nor its values", () => {
  expect(changes("x", { env: { k: "1" } }, { env: { k: "2" } }, { sensitive: { env: true } })).toEqual([
    ["env", { $sensitive: true }, { $sensitive: true, changed: true }],
  ]);
});

test("a bucket's policy is an echo only while a policy resource names that bucket", () => {
  const policy = (bucket: string) =>
    changes(
      "aws_s3_bucket",
      { policy: "" },
      { policy: "p" },
      { others: [["aws_s3_bucket_policy", { bucket }]] },
    );
  expect(policy("me")).toEqual([]);
  expect(policy("another")).toEqual([["policy", "", "p"]]);
});

test("a peer added by hand shows, though the group merges it into a managed rule", () => {
  const ports = { from_port: 22, to_port: 22 };
  const rule = { ...ports, security_group_id: "me", ip_protocol: "6", cidr_ipv4: "10.0.0.0/8" };
  const allowing = (...cidr_blocks: string[]) =>
    changes(
      "aws_security_group",
      { ingress: [] },
      { ingress: [{ ...ports, protocol: "tcp", cidr_blocks }] },
      { others: [["aws_vpc_security_group_ingress_rule", rule]] },
    );
  expect(allowing("10.0.0.0/8")).toEqual([]);
  expect(allowing("10.0.0.0/8", "0.0.0.0/0")).toEqual([
    ["ingress[]", null, expect.objectContaining({ peer: "0.0.0.0/0" })],
  ]);
});

test("a lost inline policy is drift where the role's own block set it, and not where an apply removed it", () => {
  const sides = [{ inline_policy: [{ name: "old" }] }, { inline_policy: [] }] as const;
  expect(changes("aws_iam_role", ...sides)).toEqual([]);
  expect(changes("aws_iam_role", ...sides, { expressions: { inline_policy: [] } })).toEqual([
    ["inline_policy[]", { name: "old" }, null],
  ]);
});
