import { siteFile, synth } from "../../helpers/stacks";

const ARN = "arn:aws:iam::123456789012:role/release/deployer";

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
});
