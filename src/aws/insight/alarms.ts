import {
  CloudwatchMetricAlarm,
  type CloudwatchMetricAlarmConfig,
} from "@cdktf/provider-aws/lib/cloudwatch-metric-alarm";
import { Construct } from "constructs";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";
import type { Condition } from "./conditions";

/** An alarm can notify only a topic in its own region, which must also be that of its metrics. */
export interface Channel {
  readonly topicArn: string;
  /** The stage's without it. */
  readonly region?: string;
}

/** Alarms that tell a topic when they are raised and when they clear. */
export class Alarms extends Construct {
  readonly all: CloudwatchMetricAlarm[] = [];

  raise(conditions: Readonly<Record<string, Condition>>, { topicArn, region }: Channel): void {
    for (const [id, condition] of Object.entries(conditions)) {
      const [side, threshold] = condition.is;
      this.all.push(
        new CloudwatchMetricAlarm(this, id, {
          region,
          alarmName: awsName(StageStack.of(this).stage, id, 255),
          alarmDescription: condition.advice,
          ...measure(condition),
          comparisonOperator: side === "above" ? "GreaterThanThreshold" : "LessThanThreshold",
          threshold,
          evaluationPeriods: condition.times,
          treatMissingData: condition.silence,
          alarmActions: [topicArn],
          okActions: [topicArn],
        }),
      );
    }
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
