import { existsSync } from "node:fs";
import { join } from "node:path";
import { DataResource } from "cdktf";
import { Construct } from "constructs";
import { loadSite, StageStack, synthesize } from "../../src";
import { HostGroup } from "../../src/aws/compute/host-group";
import { folderWith } from "../helpers/folders";
import { siteFile } from "../helpers/stacks";

const [stage] = loadSite(siteFile()).stages;

test("two constructs can't share a Terraform address", async () => {
  const attempt = synthesize((app) => {
    const stack = new StageStack(app, stage, "extra");
    new DataResource(stack, "a-b");
    new DataResource(new Construct(stack, "a"), "b");
  }, folderWith());
  await expect(attempt).rejects.toThrow(
    "dev-extra/a-b and dev-extra/a/b would both have the Terraform address terraform_data.a_b",
  );
});

test("user data over 16 KB, counted in bytes, fails the synth and nothing is written", async () => {
  const out = join(folderWith(), "out");
  const attempt = (userData: string) =>
    synthesize((app) => {
      new HostGroup(new StageStack(app, stage, "extra"), "host", {
        hosts: stage.servers,
        placement: {
          subnetIds: ["subnet-1"],
          publicAddress: false,
          securityGroupId: "sg-1",
          alertTopicArn: "topic",
        },
        replacement: "launch-first",
        grants: [],
        refs: {},
        render: () => ({ userData, config: {} }),
      });
    }, out);

  await expect(attempt("é".repeat(8193))).rejects.toThrow(
    "dev-extra/host takes up to 16386 bytes, and EC2 accepts 16384",
  );
  expect(existsSync(out)).toBe(false);
  await expect(attempt("é".repeat(8192))).resolves.toEqual(["dev-extra"]);
});
