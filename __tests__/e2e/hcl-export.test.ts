import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fixture, folderWith } from "../helpers/folders";
import { CLI, succeed } from "../helpers/run";

function merge(into, from) {
  for (const [key, value] of Object.entries(from))
    into[key] = value?.constructor === Object ? merge(into[key] ?? {}, value) : value;
  return into;
}

test("the AWS cases are formatted and plan the same", async () => {
  // Their addresses don't collide, so one stack holds them all. The last has every provider configuration.
  const names = readdirSync(fixture("hcl")).filter((name) => name.startsWith("aws-"));
  const [from, out] = [folderWith(), folderWith()];
  const json = [...names, "aws-provider-alias"]
    .map((name) => JSON.parse(readFileSync(fixture("hcl", name, "cdk.tf.json"), "utf8")))
    .reduce(merge, {});
  const unset = {
    description: null,
    ipv6_cidr_blocks: null,
    prefix_list_ids: null,
    security_groups: null,
    self: null,
  };
  json.resource.aws_security_group = {
    web: {
      ingress: [{ ...unset, from_port: 80, to_port: 80, protocol: "tcp", cidr_blocks: ["10.0.0.0/8"] }],
      egress: [],
    },
  };
  writeFileSync(join(from, "cdk.tf.json"), JSON.stringify(json));
  cpSync(fixture("hcl/aws-provider-alias/modules"), join(from, "modules"), { recursive: true });

  const command = ["mirrorform", "hcl", "export", from, "--out", out, "--verify"];
  expect(await succeed([process.execPath, CLI, "sandbox", "--", ...command])).toContain("plans the same");
  await succeed(["terraform", "fmt", "-check", "-diff", out]);
  expect(readFileSync(join(out, "main.tf"), "utf8")).toContain("ingress {");
});
