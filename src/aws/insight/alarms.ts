import {
  CloudwatchMetricAlarm,
  type CloudwatchMetricAlarmConfig,
} from "@cdktf/provider-aws/lib/cloudwatch-metric-alarm";
import { Construct } from "constructs";
import type { Concern, Condition, Panel } from "../base/monitoring";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";
import { EdgeAlerts } from "./edge-alerts";

/** The order on the dashboard: what users feel comes first. */
const URGENCY: readonly Concern[] = ["traffic", "serving", "freshness", "hosts"];

/** The panels' alarms, which tell a topic when they are raised and when they clear. */
export class Alarms extends Construct {
  readonly arns: string[];
  private edgeAlerts?: EdgeAlerts;

  constructor(
    scope: Construct,
    id: string,
    { panels, topicArn }: { panels: readonly Panel[]; topicArn: string },
  ) {
    super(scope, id);
    this.arns = URGENCY.flatMap((concern) => panels.filter((panel) => panel.concern === concern))
      .flatMap(({ alarms = {} }) => Object.entries(alarms))
      .map(([name, condition]) => this.alarm(name, condition, topicArn).arn);
  }

  private alarm(id: string, condition: Condition, stageTopicArn: string): CloudwatchMetricAlarm {
    const stack = StageStack.of(this);
    const {
      watch,
      is: [side, threshold],
    } = condition;
    // An alarm must be in the region of its metrics, and can notify only a topic there. Only CloudFront's are elsewhere.
    const metrics = "name" in watch ? [watch] : Object.values(watch.of);
    const region = metrics.find((metric) => metric.region !== stack.stage.region)?.region;
    const topicArn = region
      ? (this.edgeAlerts ??= new EdgeAlerts(stack, "edge-alerts", region)).topicArn
      : stageTopicArn;
    return new CloudwatchMetricAlarm(this, id, {
      region,
      alarmName: awsName(stack.stage, id, 255),
      alarmDescription: condition.advice,
      ...measure(condition),
      comparisonOperator: side === "above" ? "GreaterThanThreshold" : "LessThanThreshold",
      threshold,
      evaluationPeriods: condition.times,
      treatMissingData: condition.silence,
      alarmActions: [topicArn],
      okActions: [topicArn],
    });
  }
}

function measure({ watch, period }: Condition): Partial<CloudwatchMetricAlarmConfig> {
  if ("name" in watch) {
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
