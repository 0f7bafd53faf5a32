import { drift, unlock } from "../../src/toolkit/engine/inspect";
import { stackWith, useSandbox } from "../toolkit/engine/inspect/support";
import { s3 } from "../../src/toolkit/engine/aws/clients";
import { succeed } from "../helpers/run";

const held = useSandbox();

/** Changes EC2 behind Terraform's back. The emulator reads the service from the signature's scope. */
async function ec2(call: Record<string, string>) {
  const response = await fetch(held.sandbox.url, {
    method: "POST",
    headers: { authorization: "AWS4-HMAC-SHA256 Credential=test/20300101/us-east-1/ec2/aws4_request" },
    body: new URLSearchParams({ Version: "2016-11-15", ...call }),
  });
  expect(response.status).toBe(200);
  return response.text();
}

test("drift is silent after an apply, and then shows just what was changed by hand", async () => {
  const region = "us-east-1";
  const client = await s3({ region });
  await client.createBucket({ Bucket: "state" });
  const ssh = { ip_protocol: "tcp", from_port: 22, to_port: 22, cidr_ipv4: "10.0.0.0/8" };
  const stack = stackWith("app", {
    terraform: { backend: { s3: { region, bucket: "state", key: "app.tfstate" } } },
    provider: { aws: [{ region, default_tags: [{ tags: { stack: "app" } }] }] },
    resource: {
      aws_vpc: { main: { cidr_block: "10.0.0.0/16" } },
      aws_security_group: { hosts: { vpc_id: "${aws_vpc.main.id}" } },
      aws_vpc_security_group_ingress_rule: {
        ssh: { security_group_id: "${aws_security_group.hosts.id}", ...ssh },
      },
      aws_s3_bucket: { files: { bucket: "files" } },
    },
    output: { group: { value: "${aws_security_group.hosts.id}" } },
  });
  const script = "terraform init >&2 && terraform apply -auto-approve >&2 && terraform output -raw group";
  const GroupId = await succeed(["sh", "-c", script], { cwd: stack.folder });
  const target = { stage: "all", stacks: [stack] };
  expect((await drift(target)).stacks).toEqual([{ name: "app", result: "clean", resources: [] }]);

  await client.deleteBucket({ Bucket: "files" });
  await ec2({ Action: "CreateTags", "ResourceId.1": GroupId, "Tag.1.Key": "owner", "Tag.1.Value": "ops" });
  await ec2({
    Action: "AuthorizeSecurityGroupIngress",
    GroupId,
    "IpPermissions.1.IpProtocol": "tcp",
    "IpPermissions.1.FromPort": "22",
    "IpPermissions.1.ToPort": "22",
    "IpPermissions.1.IpRanges.1.CidrIp": "0.0.0.0/0",
  });
  expect((await drift(target)).stacks[0].resources).toMatchObject([
    { address: "aws_s3_bucket.files", gone: true },
    {
      address: "aws_security_group.hosts",
      attributes: [
        { path: "ingress[]", after: { peer: "0.0.0.0/0" } },
        { path: "tags.owner", after: "ops" },
      ],
    },
  ]);

  const stray =
    /(?<=<vpcId>)[^<]+/.exec(await ec2({ Action: "CreateVpc", CidrBlock: "10.1.0.0/16" }))?.[0] ?? "";
  await ec2({ Action: "CreateTags", "ResourceId.1": stray, "Tag.1.Key": "stack", "Tag.1.Value": "app" });
  const { orphans } = await unlock(target, { approve: () => Promise.resolve(true) });
  expect(orphans).toEqual([{ stack: "app", arn: expect.stringContaining(stray) }]);
});
