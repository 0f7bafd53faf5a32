import { widerAccess } from "../../../src/toolkit/review/access";
import { allow, change, policy, SENSITIVE, stackPlan, unchanged, UNKNOWN } from "../../helpers/plans";

const lines = (found) => found.map((each) => `${each.public ? "public: " : ""}${each.text}`);
const wider = (...changes) => lines(widerAccess([stackPlan("app", [unchanged("aws_vpc.this"), ...changes])]));
const edit = (before, after) =>
  wider(change("aws_s3_bucket_policy.this", { policy: policy(...before) }, { policy: policy(...after) }));
const deny = (action, rest = {}) => allow(action, "*", { Effect: "Deny", ...rest });
const when = (operator, ...values) => ({ Condition: { [operator]: { "aws:SourceVpc": values } } });
const allBut = (...NotAction) => ({ Effect: "Allow", NotAction, Resource: "a" });

describe("policy documents", () => {
  test.each([
    ["a new action", [allow("s3:Get", "a")], [allow(["s3:Get", "s3:Put"], "a")], "allows s3:Put on a"],
    ["a wider pattern", [allow("s3:Get", "a/?")], [allow("s3:Get", "a/*")], "allows s3:Get on a/*"],
    [
      "a new pairing",
      [allow("s3:Get", ["a", "b"]), allow("s3:Put", "a")],
      [allow(["s3:Get", "s3:Put"], ["a", "b"])],
      "allows s3:Put on b",
    ],
    [
      "a removed deny",
      [deny(["s3:Get", "s3:Put"])],
      [deny("s3:Get")],
      "no longer denies s3:Put on every resource",
    ],
    [
      "a deny that gains a condition",
      [deny("s3:Get")],
      [deny("s3:Get", when("StringEquals", "v"))],
      "no longer denies s3:Get on every resource",
    ],
    [
      "a removed condition",
      [allow("s3:Get", "a", when("StringEquals", "v"))],
      [allow("s3:Get", "a")],
      "allows s3:Get on a, no longer only if aws:SourceVpc StringEquals v",
    ],
    [
      "a shorter NotAction",
      [allBut("iam:*", "s3:*")],
      [allBut("iam:*")],
      "allows every action but iam:* on a",
    ],
    [
      "a public principal",
      [],
      [allow("s3:Get", "a", { Principal: { AWS: "*" } })],
      "public: allows s3:Get on a to anyone",
    ],
    [
      "anyone in one VPC",
      [],
      [allow("s3:Get", "a", { Principal: "*", ...when("StringEquals", "v") })],
      "allows s3:Get on a to anyone if aws:SourceVpc StringEquals v",
    ],
  ])("%s is wider", (_, before, after, text) => {
    expect(edit(before, after)).toEqual([text]);
  });

  test.each([
    ["a narrower pattern", [allow("s3:*", "a/*")], [allow("S3:GetObject", "a/b/*")]],
    ["merging statements", [allow("s3:Get", "a"), allow("s3:Put", "a")], [allow(["s3:Put", "s3:Get"], "a")]],
    ["a new deny", [], [deny("s3:Put")]],
    ["a new condition", [allow("s3:Get", "a")], [allow("s3:Get", "a", when("StringEquals", "v"))]],
    [
      "excluding more",
      [allow("s3:Get", "a", when("StringNotEquals", "v"))],
      [allow("s3:Get", "a", when("StringNotEquals", "v", "w"))],
    ],
    ["a longer NotAction", [allBut("iam:*")], [allBut("iam:*", "s3:*")]],
  ])("%s is not listed", (_, before, after) => {
    expect(edit(before, after)).toEqual([]);
  });

  test("a policy that moves to another role is new to that role", () => {
    const document = policy(allow("s3:Get", "a"));
    expect(
      wider(
        change("aws_iam_role_policy.this", { role: "x", policy: document }, { role: "y", policy: document }),
      ),
    ).toEqual(["allows s3:Get on a"]);
  });

  test("a document that is read during apply is compared by its statement blocks", () => {
    const statement = [{ effect: null, actions: ["s3:Get"], resources: ["a", UNKNOWN] }];
    const references = ["data.aws_iam_policy_document.this"];
    expect(
      wider(
        change(references[0], null, { statement, json: UNKNOWN }, { action: "read" }),
        change(
          "aws_iam_policy.this",
          { policy: policy(allow("s3:Get", "a")) },
          { policy: UNKNOWN },
          { references },
        ),
      ),
    ).toEqual(["allows s3:Get on (known after apply)"]);
  });

  test("a policy that can't be read is not taken for a safe one", () => {
    expect(
      wider(
        change("aws_iam_policy.a", null, { policy: UNKNOWN }),
        change("aws_iam_policy.b", { policy: SENSITIVE }, { policy: { ...SENSITIVE, changed: true } }),
        change("aws_s3_bucket.without_policy", null, { policy: UNKNOWN }),
      ),
    ).toEqual([
      "may allow more: its policy is known only after apply",
      "may allow more: its policy is sensitive",
    ]);
  });

  test("deleting a bucket's policy lifts its denies, unless the bucket goes too", () => {
    const removal = change(
      "aws_s3_bucket_policy.this",
      { bucket: "b", policy: policy(deny("s3:Put")) },
      null,
    );
    expect(wider(removal)).toEqual(["no longer denies s3:Put on every resource"]);
    expect(wider(removal, change("aws_s3_bucket.this", { bucket: "b" }, null))).toEqual([]);
  });
});

const rule = (cidr_ipv4, from_port, to_port = from_port) => ({
  security_group_id: "sg-1",
  ip_protocol: "tcp",
  cidr_ipv4,
  from_port,
  to_port,
});
const INGRESS = "aws_vpc_security_group_ingress_rule";

test.each([
  ["aws_iam_role_policy_attachment", null, { role: "r", policy_arn: "p" }, ["attaches p to r"]],
  ["aws_iam_role_policy_attachment", { role: "r", policy_arn: "p" }, null, []],
  [
    "aws_iam_role",
    { permissions_boundary: "b" },
    { permissions_boundary: null },
    ["loses the permissions boundary b"],
  ],
  [INGRESS, rule("10.0.0.0/16", 80), rule("0.0.0.0/0", 80), ["public: allows tcp 80 in from 0.0.0.0/0"]],
  [INGRESS, rule("10.0.0.0/16", 80), rule("10.0.0.0/16", 80, 90), ["allows tcp 80-90 in from 10.0.0.0/16"]],
  [INGRESS, rule("10.0.0.0/16", 80, 90), rule("10.0.1.0/24", 85), []],
  [
    "aws_security_group",
    { id: "sg-1", egress: [] },
    { id: "sg-1", egress: [{ protocol: "-1", cidr_blocks: ["0.0.0.0/0"] }] },
    ["allows all traffic out to 0.0.0.0/0"],
  ],
  ["aws_s3_bucket_public_access_block", { block_public_acls: true }, null, ["turns off block_public_acls"]],
  ["aws_lb", { internal: true }, { internal: false }, ["public: faces the internet"]],
  ["aws_lb", { internal: false }, { internal: true }, []],
])("%s from %j to %j gives %j", (type, before, after, expected) => {
  expect(wider(change(`${type}.this`, before, after))).toEqual(expected);
});

test("a rule that is only written elsewhere is not wider", () => {
  const same = rule("10.0.0.0/16", 80);
  expect(wider(change(`${INGRESS}.old`, same, null), change(`${INGRESS}.new`, null, same))).toEqual([]);
});

test("a first deploy is summed up, except for what is public", () => {
  const rules = Array.from({ length: 30 }, (_, port) =>
    change(`${INGRESS}.r${port}`, null, rule(port === 22 ? "0.0.0.0/0" : "10.0.0.0/16", port)),
  );
  expect(lines(widerAccess([stackPlan("app", rules)]))).toEqual([
    "public: allows tcp 22 in from 0.0.0.0/0",
    "is new, and grants network access in 29 resources",
  ]);
});
