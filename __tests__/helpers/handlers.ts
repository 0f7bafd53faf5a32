import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { StageStack } from "../../src/aws/base/stack";
import { synthesize } from "../../src/aws/base/synthesize";
import { Watcher } from "../../src/aws/insight/watcher";
import { Webhook } from "../../src/aws/insight/webhook";
import { loadSite } from "../../src/mirror/site/load";
import { folderWith } from "./folders";
import { readStack, siteFile } from "./stacks";

const TOPIC = "arn:aws:sns:us-east-1:123456789012:alerts";

/** A stack of only the watcher and the webhook, for a site with these settings. */
export async function synthHandlers(settings: object, { region }: { region?: string } = {}) {
  const [stage] = loadSite(siteFile(settings)).stages;
  const out = folderWith();
  await synthesize((app) => {
    const stack = new StageStack(app, stage, "insight");
    const keyArn = "arn:aws:kms:us-east-1:123456789012:key/alerts";
    new Watcher(stack, "watcher", { url: "https://mirror.example.org", alerts: { topicArn: TOPIC, keyArn } });
    new Webhook(stack, "webhook", { topicArn: TOPIC, region });
  }, out);
  const stack = readStack(join(out, "stacks", "dev-insight"));
  const zip = (id: string) =>
    readFileSync(join(stack.folder, stack.resources("aws_lambda_function")[id].filename));
  const unpack = (id: string) =>
    folderWith(
      Object.fromEntries(Object.entries(unzipSync(zip(id))).map(([name, data]) => [name, Buffer.from(data)])),
    );
  /** A function as Lambda would have it. */
  const deployed = (id: string) => ({
    folder: unpack(id),
    variables: stack.resources("aws_lambda_function")[id].environment.variables,
  });
  return { ...stack, stage, out, zip, deployed };
}
