import { CloudWatchClient, PutMetricDataCommand } from "@aws-sdk/client-cloudwatch";
import { PublishCommand, SNSClient } from "@aws-sdk/client-sns";
import type { WatchSettings } from "../../../mirror/watch/contract";
import { watchRound } from "../../../mirror/watch/round";
import { readSettings, variable } from "../settings";
import { Bucket } from "./bucket";
import { snsMessage } from "./message";

const cloudWatch = new CloudWatchClient({});
const sns = new SNSClient({});

/** Runs one round of the watcher on S3, SNS and CloudWatch. */
export async function handler(
  _event: unknown,
  context: { getRemainingTimeInMillis(): number },
): Promise<void> {
  const settings = readSettings() as WatchSettings;
  const { site, stage, namespace } = settings;
  const Dimensions = [
    { Name: "Site", Value: site.name },
    { Name: "Stage", Value: stage },
  ];
  await watchRound(settings, {
    url: variable("SITE_URL"),
    deadline: Date.now() + context.getRemainingTimeInMillis(),
    packages: new Bucket(settings.packageBucket),
    config: new Bucket(settings.configBucket),
    // Lambda's console would put a time and a request id in front.
    log: (entry) => process.stdout.write(`${JSON.stringify(entry)}\n`),
    notify: async (news) => {
      const message = snsMessage(`${site.name} ${stage}`, news);
      await sns.send(new PublishCommand({ TopicArn: variable("ALERT_TOPIC_ARN"), ...message }));
    },
    putMetrics: async (measurements) => {
      const MetricData = measurements.map(([MetricName, Unit, Value]) => ({
        MetricName,
        Unit,
        Value,
        Dimensions,
      }));
      await cloudWatch.send(new PutMetricDataCommand({ Namespace: namespace, MetricData }));
    },
  });
}
