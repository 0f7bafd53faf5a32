import { roleOf } from "../../../src/mirror/site/role";
import { siteFile, synth } from "../../helpers/stacks";
import { mistakes, siteWith, stageWith } from "./support";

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

test("every backend, provider and remote state goes through the role", async () => {
  const stacks = Object.values(await synth(siteFile({ role: "release/deployer" }))).map(({ json }) => json);
  const remotes = stacks.flatMap(({ data }) => Object.values<{ config }>(data?.terraform_remote_state ?? {}));
  const settings = [
    ...stacks.flatMap(({ terraform, provider }) => [terraform.backend.s3, ...provider.aws]),
    ...remotes.map(({ config }) => config),
  ];
  expect(remotes.length).toBeGreaterThan(0);
  expect(settings.map(({ assume_role }) => [assume_role].flat())).toEqual(
    settings.map(() => [{ role_arn: ARN }]),
  );
}, 120_000);

test("a pipeline that holds a role of the account assumes no other", () => {
  process.env.MIRRORFORM_ASSUME_ROLE = "false";
  expect(roleOf(stageWith("role: deployer"))).toBeUndefined();
});
