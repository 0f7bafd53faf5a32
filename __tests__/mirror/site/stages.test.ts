import { loadSite } from "../../../src/mirror/site/load";
import { roleOf } from "../../../src/mirror/site/role";
import { siteOver } from "./blueprint/support";
import { load, mistakes, siteWith, stageWith } from "./support";

const ARN = "arn:aws:iam::123456789012:role/release/deployer";

afterEach(() => delete process.env.MIRRORFORM_ASSUME_ROLE);

test("a role's name is completed with the stage's account and partition", () => {
  expect(roleOf(stageWith("role: release/deployer"))).toBe(ARN);
  expect(roleOf(stageWith(`role: ${ARN}`))).toBe(ARN);
  expect(roleOf({ role: "a", account: "123456789012", region: "cn-north-1" })).toBe(
    "arn:aws-cn:iam::123456789012:role/a",
  );
});

test.each([
  ["arn:aws:iam::999999999999:role/a", "not a role of the account 123456789012"],
  ["arn:aws-cn:iam::123456789012:role/a", "Start it with arn:aws:iam::123456789012:"],
  ["arn:aws:iam::123456789012:user/a", "not a valid IAM role"],
  ["a${b}", "not a valid IAM role"],
])("the role %s is refused at its place", (role, why) => {
  expect(mistakes(siteWith(`role: ${role}`))).toEqual([expect.stringMatching(`^1:\\d+: .*${why}`)]);
});

test("a pipeline that holds a role of the account assumes no other", () => {
  process.env.MIRRORFORM_ASSUME_ROLE = "false";
  expect(roleOf(stageWith("role: deployer"))).toBeUndefined();
});

const advice = (extra: string) =>
  load(siteWith(extra))
    .warnings.filter(({ message }) => message.includes("offer"))
    .map(({ fix, at }) => [at.line, fix]);

test.each([
  ["eu-south-1", "Set workers.instanceType to m6g.large."],
  ["me-south-1", "Set manager.databaseType to cache.t3.micro."],
])("%s, which lacks a default type, gets a warning at its line that names another", (region, fix) => {
  expect(advice(`region: ${region}`)).toEqual([[1, fix]]);
});

test("there is no warning once the advice is taken, or in a region that has the defaults", () => {
  expect(advice("region: eu-south-1\nworkers: { instanceType: m6g.large }")).toEqual([]);
  expect(advice("region: me-south-1\nmanager: { databaseType: cache.t3.micro }")).toEqual([]);
  expect(advice("region: eu-central-1")).toEqual([]);
});

test("other stages are named in full, and a bare name is this site's", () => {
  expect(load(siteWith("")).otherStages).toEqual([]);
  expect(load(siteWith("otherStages: old, campus/dev, test/old")).otherStages).toEqual([
    "test/old",
    "campus/dev",
  ]);
});

test.each([
  ["otherStages: [old, dev]", '1:20: otherStages: "dev" is a stage of this file.'],
  ["otherStages: test/dev", '1:14: otherStages: "test/dev" is a stage of this file.'],
  ["otherStages: [a/b/c]", '1:15: otherStages: "a/b/c" is not a valid stage name.'],
  ["stages: { dev: { otherStages: [old] } }", '1:18: Unknown key "otherStages".'],
])("%s is refused", (text, start) => {
  expect(mistakes(siteWith(text))).toEqual([expect.stringContaining(start)]);
});

test("other stages are not inherited from a blueprint", () => {
  const base = "mirrors: [debian]\notherStages: [old]";
  expect(loadSite(siteOver(base, "")).otherStages).toEqual([]);
  expect(loadSite(siteOver(base, "otherStages: [older]")).otherStages).toEqual(["test/older"]);
});
