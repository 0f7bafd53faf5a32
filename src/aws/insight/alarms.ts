import {
  CloudwatchMetricAlarm,
  type CloudwatchMetricAlarmConfig,
} from "@cdktf/provider-aws/lib/cloudwatch-metric-alarm";
import { Construct } from "constructs";
import type { Concern, Condition, Panel } from "../base/monitoring";
import { awsName } from "../base/names";
import type { StageStack } from "../base/stack";
import { alertEmails } from "../base/alerts";
import { warmedUp } from "../base/warm-up";
import { AlertTopic } from "../modules/alert-topic";
import { Webhook } from "./webhook";

/** The order on the dashboard: what users feel comes first. */
const URGENCY: readonly Concern[] = ["traffic", "serving", "freshness", "hosts"];

/** Adds the panels' alarms, which tell a topic when they are raised and when they clear. Returns their ARNs. */
export function addAlarms(stack: StageStack, panels: readonly Panel[], stageTopicArn: string): string[] {
  const scope = new Construct(stack, "alarm");
  const sorted = URGENCY.flatMap((concern) => panels.filter((panel) => panel.concern === concern));
  const conditions = sorted.flatMap(({ alarms = {} }) => Object.entries(alarms));
  let edgeTopicArn: string | undefined;

  return conditions.map(([id, condition]) => {
    // An alarm must be in the region of its metrics, and can notify only a topic there.
    const metrics = "name" in condition.watch ? [condition.watch] : Object.values(condition.watch.of);
    const region = metrics.find((metric) => metric.region !== stack.stage.region)?.region;
    const topicArn = region ? (edgeTopicArn ??= edgeTopic(stack, region)) : stageTopicArn;
    const [side, threshold] = condition.is;
    return new CloudwatchMetricAlarm(scope, id, {
      region,
      alarmName: awsName(stack.stage, id, 255),
      alarmDescription: condition.advice,
      ...measure(scope, id, condition),
      comparisonOperator: side === "above" ? "GreaterThanThreshold" : "LessThanThreshold",
      threshold,
      evaluationPeriods: condition.times,
      treatMissingData: condition.silence,
      alarmActions: [topicArn],
      okActions: [topicArn],
    }).arn;
  });
}

/** Adds a second topic with the same subscribers, in the region of CloudFront's metrics. Returns its ARN. */
function edgeTopic(stack: StageStack, region: string): string {
  const scope = new Construct(stack, "edge-alerts");
  const name = awsName(stack.stage, "edge-alerts");
  const emailAddresses = alertEmails(stack.stage);
  const topicArn = new AlertTopic(scope, "topic", { region, name, emailAddresses }).arnOutput;
  new Webhook(scope, "webhook", { topicArn, region });
  return topicArn;
}

function measure(
  scope: Construct,
  id: string,
  { watch, period, is, silence }: Condition,
): Partial<CloudwatchMetricAlarmConfig> {
  if ("name" in watch) {
    // The threshold itself is neither above nor below.
    if (silence === "breaching") return warmedUp(scope, id, watch, { period, healthy: is[1] });
    const { namespace, name, dimensions, statistic } = watch;
    return { namespace, metricName: name, dimensions, statistic, period };
  }
  return {
    metricQuery: [
      { id: "result", expression: watch.expression, returnData: true },
      ...Object.entries(watch.of).map(([id, { namespace, name, dimensions, statistic }]) => ({
        id,
        metric: { namespace, metricName: name, dimensions, stat: statistic, period },
      })),
    ],
  };
}
