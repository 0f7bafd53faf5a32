import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { synthHandlers } from "../helpers/handlers";

const alerts = { webhook: { ssm: "/mirror/webhook" } };

test("two synths give the same archive, and its hash is what Terraform compares", async () => {
  const first = await synthHandlers({});
  jest.useFakeTimers({ now: new Date("2031-07-01"), advanceTimers: true });
  const second = await synthHandlers({}).finally(() => jest.useRealTimers());
  expect(second.zip("watcher").equals(first.zip("watcher"))).toBe(true);
  expect(second.text).toBe(first.text);
  expect(first.resources("aws_lambda_function").watcher.source_code_hash).toBe(
    createHash("sha256").update(first.zip("watcher")).digest("base64"),
  );
});

test("the function is the same for one mirror and for 540", async () => {
  const names = Array.from({ length: 540 }, (_, index) => `mirror${index}`);
  const mirrors = Object.fromEntries(names.map((name) => [name, { upstream: "rsync://example.org/a/" }]));
  const [few, many] = [await synthHandlers({}), await synthHandlers({ mirrors, workers: { count: 8 } })];
  expect(many.text).toBe(few.text);
});

test("a stage without a webhook gets no function for it", async () => {
  const { folder, resources } = await synthHandlers({});
  expect(Object.keys(resources("aws_lambda_function"))).toEqual(["watcher"]);
  expect(readdirSync(join(folder, "assets"))).toEqual(["watcher.zip"]);
});

test("a webhook in another region reads the stage's one secret, and only its topic may call it", async () => {
  const { json, resources } = await synthHandlers({ alerts }, { region: "eu-west-1" });
  const partition = "arn:${data.aws_partition.current.partition}";
  expect(json.data.aws_iam_policy_document.webhook_role_document.statement).toEqual([
    {
      actions: ["ssm:GetParameter"],
      resources: [`${partition}:ssm:us-east-1:123456789012:parameter/mirror/webhook`],
    },
    expect.objectContaining({
      resources: [`${partition}:logs:eu-west-1:123456789012:log-group:/mirrorform/shop/dev/webhook:*`],
    }),
  ]);
  expect(resources("aws_lambda_function").webhook.region).toBe("eu-west-1");
  expect(resources("aws_lambda_permission").webhook_sns).toMatchObject({
    region: "eu-west-1",
    source_arn: resources("aws_sns_topic_subscription").webhook_subscription.topic_arn,
  });
});
