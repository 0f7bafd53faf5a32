import { CloudWatch } from "@aws-sdk/client-cloudwatch";
import { SNS } from "@aws-sdk/client-sns";
import { Tokens } from "../../../mirror/access/tokens";
import { METRICS_NAMESPACE } from "../../../mirror/hosts/layout";
import { passKeeper } from "../../../mirror/watch/pass";
import { watchRound } from "../../../mirror/watch/round";
import { jsonBucket } from "./bucket";
import { snsMessage } from "./message";
import type { WatchEnvironment } from "./settings";

const cloudWatch = new CloudWatch({});
const sns = new SNS({});
let pass: (() => Promise<string>) | undefined;

/** Runs one round of the watcher on S3, SNS and CloudWatch. */
export async function handler(
  _event: unknown,
  context: { getRemainingTimeInMillis(): number },
): Promise<void> {
  const settings = process.env as WatchEnvironment;
  const { STAGE: stage, SITE_URL: url, TOKEN_STORE_ARN: store } = settings;
  const site = { name: settings.SITE, title: settings.SITE_TITLE, contact: settings.SITE_CONTACT };
  const Dimensions = [
    { Name: "Site", Value: site.name },
    { Name: "Stage", Value: stage },
  ];
  if (store) pass ??= passKeeper(new Tokens((await import("../../edge/key-values")).keyValues(store)), url);
  const round = { site, stage, visitsPerRun: Number(settings.VISITS_PER_RUN) };
  await watchRound(round, {
    url,
    pass,
    deadline: Date.now() + context.getRemainingTimeInMillis(),
    packages: jsonBucket(settings.PACKAGE_BUCKET),
    config: jsonBucket(settings.CONFIG_BUCKET),
    // Lambda's console would put a time and a request id in front.
    log: (entry) => process.stdout.write(`${JSON.stringify(entry)}\n`),
    notify: (news) =>
      sns.publish({ TopicArn: settings.ALERT_TOPIC_ARN, ...snsMessage(`${site.name} ${stage}`, news) }),
    putMetrics: (metrics) =>
      cloudWatch.putMetricData({
        Namespace: METRICS_NAMESPACE,
        MetricData: Object.entries(metrics).map(([MetricName, [Value, Unit]]) => ({
          MetricName,
          Value,
          Unit,
          Dimensions,
        })),
      }),
  });
}
