import { CloudwatchDashboard } from "@cdktf/provider-aws/lib/cloudwatch-dashboard";
import { Construct } from "constructs";
import type { Stage } from "../../mirror/site/model";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";
import type { Watcher } from "./watcher";
import type { Alarms } from "./alarms";
import { type Metric, type StageMetrics, type Traffic, workerIds } from "./metrics";

const GRID = 24;
const MOST_ALARMS_IN_A_WIDGET = 100;

const EACH_MIRROR = [
  "filter ispresent(mirror)",
  "stats latest(state) as freshness, latest(ageHours) as hours, latest(ageRatio) as ratio, latest(probe) as verdict by mirror",
  "sort ratio desc",
  "limit 1000",
].join(" | ");

interface Graph {
  readonly title: string;
  /** By label; with `formula`, by the names that it uses, and not drawn. */
  readonly lines: Readonly<Record<string, Metric>>;
  readonly formula?: string;
}

export interface DashboardProps {
  readonly metrics: StageMetrics;
  readonly alarms: Alarms;
  readonly watcher: Watcher;
}

/** One page for a stage. Mirrors are listed from the watcher's log, since a metric for each would be billed. */
export class Dashboard extends Construct {
  readonly name: string;

  constructor(scope: Construct, id: string, { metrics, alarms, watcher }: DashboardProps) {
    super(scope, id);
    const { stage } = StageStack.of(this);
    const rows = [traffic(metrics), freshness(metrics), hosts(stage, metrics), serving(metrics)];
    const { region } = stage;
    const arns = alarms.all.slice(0, MOST_ALARMS_IN_A_WIDGET).map(({ arn }) => arn);
    const query = `SOURCE '${watcher.logGroupName}' | ${EACH_MIRROR}`;
    const widgets = [
      { type: "alarm", width: GRID, height: 3, properties: { title: "Alarms", alarms: arns } },
      ...rows.flatMap((row) => row.map((graph) => widget(graph, GRID / row.length, region))),
      {
        type: "log",
        width: GRID,
        height: 9,
        properties: { title: "Mirrors, worst first", region, view: "table", query },
      },
    ];
    this.name = new CloudwatchDashboard(this, "this", {
      dashboardName: awsName(stage, "mirror"),
      dashboardBody: JSON.stringify({ start: "-P1D", widgets }),
    }).dashboardName;
  }
}

function traffic({ edge, origin }: StageMetrics): Graph[] {
  const both = (what: "requests" | "bytes"): Graph["lines"] => ({
    ...(edge && { CloudFront: edge[what] }),
    nginx: origin[what],
  });
  const hits = (all: Traffic): Graph => ({
    // CloudFront's own hit rate is a paid metric. Misses that go to S3 count as hits here.
    title: "Cache hits: % of requests that did not reach nginx",
    lines: { total: all.requests, misses: origin.requests },
    formula: "IF(total > FILL(misses, 0), 100 * (1 - FILL(misses, 0) / total), 0)",
  });
  const { requests, errors, errorPercent } = edge ?? origin;
  return [
    { title: "Requests", lines: both("requests") },
    { title: "Bytes", lines: both("bytes") },
    ...(edge ? [hits(edge)] : []),
    { title: "5xx answers, %", lines: { requests, errors }, formula: errorPercent },
  ];
}

function freshness({ watcher }: StageMetrics): Graph[] {
  return [
    {
      title: "Mirrors in trouble",
      lines: {
        "stale or missing": watcher("StaleMirrors", "Maximum"),
        broken: watcher("BrokenMirrors", "Maximum"),
      },
    },
    {
      title: "Worst age over allowed age: above 1 is stale",
      lines: { worst: watcher("WorstAgeRatio", "Maximum") },
    },
    { title: "Age of the status, seconds", lines: { status: watcher("StatusAge", "Maximum") } },
  ];
}

function hosts(stage: Stage, metrics: StageMetrics): Graph[] {
  const each = (pick: (group: ReturnType<StageMetrics["group"]>) => Metric): Graph["lines"] =>
    Object.fromEntries(["server", "manager", ...workerIds(stage)].map((id) => [id, pick(metrics.group(id))]));
  return [
    {
      title: "Hosts in service",
      lines: each(({ scaling }) => scaling("GroupInServiceInstances", "Minimum")),
    },
    { title: "CPU, %", lines: each(({ ec2 }) => ec2("CPUUtilization", "Average")) },
    { title: "Memory, %", lines: each(({ agent }) => agent("mem_used_percent", "Maximum")) },
    { title: "Root disk, %", lines: each(({ disk }) => disk("disk_used_percent", "Maximum")) },
  ];
}

function serving({ servers, fileSystem }: StageMetrics): Graph[] {
  return [
    {
      title: "nginx hosts",
      lines: {
        healthy: servers("HealthyHostCount", "Minimum"),
        unhealthy: servers("UnHealthyHostCount", "Maximum"),
      },
    },
    { title: "EFS metered bytes", lines: { metered: fileSystem("MeteredIOBytes", "Sum") } },
    { title: "EFS burst credits, bytes", lines: { credits: fileSystem("BurstCreditBalance", "Minimum") } },
  ];
}

function widget({ title, lines, formula }: Graph, width: number, region: string): object {
  const series = Object.entries(lines).map(([label, metric]) => [
    metric.namespace,
    metric.name,
    ...Object.entries(metric.dimensions).flat(),
    {
      region: metric.region,
      stat: metric.statistic,
      ...(formula ? { id: label, visible: false } : { label }),
    },
  ]);
  const metrics = formula ? [[{ id: "result", expression: formula, label: "%" }], ...series] : series;
  return {
    type: "metric",
    width,
    height: 6,
    properties: { title, region, view: "timeSeries", period: 300, yAxis: { left: { min: 0 } }, metrics },
  };
}
