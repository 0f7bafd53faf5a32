import { METRICS_NAMESPACE } from "../../mirror/hosts";
import type { Stage } from "../../mirror/site/model";
import { partitionOf } from "../../toolkit/partition";
import { awsName, CLOUDFRONT_REGION } from "../base/names";
import type { WATCH_METRICS } from "./watcher";

export interface Metric {
  readonly region: string;
  readonly namespace: string;
  readonly name: string;
  readonly dimensions: Readonly<Record<string, string>>;
  readonly statistic: "Sum" | "Average" | "Minimum" | "Maximum";
}

/** A family of metrics with the same dimensions. */
type Source<Name extends string = string> = (name: Name, statistic: Metric["statistic"]) => Metric;

export interface Traffic {
  readonly requests: Metric;
  readonly bytes: Metric;
  readonly errors: Metric;
  /** The share of 5xx answers, as metric math on `errors` and `requests`. */
  readonly errorPercent: string;
}

export interface StageMetrics {
  /** CloudFront's view; absent in China, where its metrics have no documented region. */
  readonly edge?: Traffic;
  /** The load balancer's view: only what CloudFront did not have. */
  readonly origin: Traffic;
  readonly servers: Source;
  readonly fileSystem: Source;
  readonly watcher: Source<(typeof WATCH_METRICS)[keyof typeof WATCH_METRICS]>;
  group(id: string): Record<"scaling" | "ec2" | "agent" | "disk", Source>;
}

export interface MetricIds {
  readonly distributionId: string;
  readonly originArnSuffix: string;
  readonly originTargetsArnSuffix: string;
  readonly fileSystemId: string;
}

/** Where a stage's metrics are. None of them is one of CloudFront's paid extras. */
export function stageMetrics(stage: Stage, ids: MetricIds): StageMetrics {
  const source =
    (namespace: string, dimensions: Metric["dimensions"], region: string = stage.region): Source =>
    (name, statistic) => ({ region, namespace, name, dimensions, statistic });
  const distribution = { DistributionId: ids.distributionId, Region: "Global" };
  const cdn = source("AWS/CloudFront", distribution, CLOUDFRONT_REGION);
  const balancer = { LoadBalancer: ids.originArnSuffix };
  const origin = source("AWS/ApplicationELB", balancer);

  return {
    edge: !partitionOf(stage).cloudFront.metrics
      ? undefined
      : {
          requests: cdn("Requests", "Sum"),
          bytes: cdn("BytesDownloaded", "Sum"),
          errors: cdn("5xxErrorRate", "Average"),
          errorPercent: "errors",
        },
    origin: {
      requests: origin("RequestCount", "Sum"),
      bytes: origin("ProcessedBytes", "Sum"),
      errors: origin("HTTPCode_Target_5XX_Count", "Sum"),
      // The count is reported only when it isn't zero.
      errorPercent: "100 * FILL(errors, 0) / requests",
    },
    servers: source("AWS/ApplicationELB", { ...balancer, TargetGroup: ids.originTargetsArnSuffix }),
    fileSystem: source("AWS/EFS", { FileSystemId: ids.fileSystemId }),
    watcher: source(METRICS_NAMESPACE, { Site: stage.site, Stage: stage.name }),
    group: (id) => {
      const group = { AutoScalingGroupName: awsName(stage, id) };
      return {
        scaling: source("AWS/AutoScaling", group),
        ec2: source("AWS/EC2", group),
        agent: source(METRICS_NAMESPACE, { Group: group.AutoScalingGroupName }),
        // The agent always names the mount, and Amazon Linux's root is XFS.
        disk: source(METRICS_NAMESPACE, { Group: group.AutoScalingGroupName, path: "/", fstype: "xfs" }),
      };
    },
  };
}

export function workerIds(stage: Stage): string[] {
  return Array.from({ length: stage.workers.count }, (_, index) => `worker-${index + 1}`);
}
