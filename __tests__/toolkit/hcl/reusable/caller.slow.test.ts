// What a module takes from its caller's AWS providers.
import { join } from "node:path";
import { exportModule } from "../../../../src/toolkit/hcl/reusable";
import { filesIn, folderWith } from "../../../helpers/folders";
import { succeed } from "../../../helpers/run";

const terraform = {
  required_providers: { aws: { source: "aws", version: "6.25.0" } },
  backend: { s3: { bucket: "b", key: "k" } },
};
const parameter = (value: string, more = {}) => ({ name: "/a", type: "String", value, ...more });

async function exported(stacks: Record<string, object>, options = {}) {
  const out = join(folderWith(), "shop");
  const { warnings } = await exportModule({
    out,
    stacks: Object.entries(stacks).map(([name, json]) => ({
      name,
      part: name,
      folder: folderWith({ "cdk.tf.json": JSON.stringify({ terraform, ...json }) }),
      dependencies: [],
      reads: new Map(),
    })),
    ...options,
  });
  const files = filesIn(out);
  const text = Object.entries(files)
    .flatMap(([path, content]) => (/^(?!examples).*\.tf$/.test(path) ? content : []))
    .join("\n");
  return { out, files, text: text.replace(/ +/g, " "), warnings: warnings.map(({ message }) => message) };
}

test("the account, regions and partition are asked of the right provider, and aliases are the caller's to pass", async () => {
  const { out, files, text, warnings } = await exported({
    edge: {
      provider: { aws: [{ region: "us-east-1" }] },
      resource: { aws_ssm_parameter: { edge: parameter("edge us-east-1") } },
    },
    main: {
      provider: {
        aws: [
          { region: "eu-west-1", allowed_account_ids: ["111111111111"], secret_key: "hush" },
          {
            alias: "copy",
            region: "us-west-2",
            assume_role: [{ role_arn: "arn:aws:iam::222222222222:role/a" }],
          },
        ],
      },
      locals: { region: "taken", images: { "eu-west-1": "ami-1" } },
      resource: {
        aws_ssm_parameter: {
          own: parameter("arn:aws:sqs:eu-west-1:111111111111:q eu-west-1a eu-west-10 9111111111111"),
          copy: parameter("us-west-2 222222222222", { provider: "aws.copy" }),
          foreign: parameter("arn:aws:sns:eu-west-1:333333333333:feed"),
          image: parameter('${local.images["eu-west-1"]}'),
        },
      },
    },
  });
  for (const wanted of [
    '"arn:${local.partition}:sqs:${local.caller_region}:${local.account_id}:q ${local.caller_region}a eu-west-10 9111111111111"',
    '"${local.copy_region} ${local.copy_account_id}"',
    'data "aws_region" "copy" {\n provider = aws.copy',
    ':sns:eu-west-1:333333333333:feed"',
    '"edge us-east-1"',
    'eu-west-1 = "ami-1"',
    "local.images[local.caller_region]",
    "configuration_aliases = [aws.edge, aws.copy]",
    "aws = aws.edge",
    'version = ">= 6.25.0"',
  ])
    expect(text).toContain(wanted);
  expect(text).not.toMatch(/provider "|backend "/);
  expect(Object.values(files).join()).not.toContain("hush");
  expect(warnings).toEqual([expect.stringContaining("The account 333333333333 stays")]);

  const example = { cwd: join(out, "examples/basic") };
  await succeed(["terraform", "init"], example);
  expect(JSON.parse(await succeed(["terraform", "validate", "-json"], example))).toMatchObject({
    diagnostics: [],
  });
});

test("in us-east-1, what CloudFront needs there stays, and what can't follow the caller is pointed out", async () => {
  const certificate = "arn:aws:acm:us-east-1:111111111111:certificate/a";
  const firewall = "arn:aws:wafv2:us-east-1:111111111111:global/webacl/a";
  const { text, warnings } = await exported(
    {
      shop: {
        provider: { aws: [{ region: "us-east-1" }] },
        variable: { owner: { default: "111111111111" }, unused: {} },
        import: [{ to: "aws_ssm_parameter.a", id: "/a" }],
        resource: {
          aws_ssm_parameter: {
            a: parameter(`${certificate} ${firewall} us-east-1b \${var.owner}`, { region: "us-east-1" }),
          },
        },
      },
    },
    { account: "111111111111" },
  );
  expect(text).toMatch(
    /:acm:us-east-1:\$\{local.account_id}:.*:wafv2:us-east-1:\$\{local.account_id}:.* \$\{local.region}b/,
  );
  expect(text).toContain('region = "us-east-1"');
  expect(text).not.toMatch(/unused|import/);
  expect(warnings).toEqual(
    ["imports nothing", "is now the caller's region", "111111111111 stays here"].map((each) =>
      expect.stringContaining(each),
    ),
  );
});
