import { CloudwatchDashboard } from "@cdktf/provider-aws/lib/cloudwatch-dashboard";
import { Construct } from "constructs";
import { jsonText } from "../../support/json-text";
import type { Concern, Graph, Panel } from "../base/monitoring";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";

const ROWS: readonly Concern[] = ["traffic", "freshness", "hosts", "serving"];
const GRID = 24;
const MOST_ALARMS_IN_A_WIDGET = 100;

const EACH_MIRROR = [
  "filter ispresent(mirror)",
  "stats latest(state) as freshness, latest(ageHours) as hours, latest(ageRatio) as ratio, latest(probe) as verdict by mirror",
  "sort ratio desc",
  "limit 1000",
].join(" | ");

export interface DashboardProps {
  readonly panels: readonly Panel[];
  readonly alarmArns: readonly string[];
  /** The log group that has a line for each mirror. */
  readonly mirrorLog: string;
}

/** One page for a stage. Mirrors are listed from the watcher's log, since a metric for each would be billed. */
export class Dashboard extends Construct {
  readonly name: string;

  constructor(scope: Construct, id: string, { panels, alarmArns, mirrorLog }: DashboardProps) {
    super(scope, id);
    const { stage } = StageStack.of(this);
    const rows = ROWS.map((row) =>
      merged(panels.flatMap(({ concern, graphs }) => (concern === row ? graphs : []))),
    );
    const { region } = stage;
    const arns = alarmArns.slice(0, MOST_ALARMS_IN_A_WIDGET);
    const query = `SOURCE '${mirrorLog}' | ${EACH_MIRROR}`;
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
      dashboardBody: jsonText({ start: "-P1D", widgets }),
    }).dashboardName;
  }
}

/** One graph for each title, with the lines of all that have it. */
function merged(graphs: readonly Graph[]): Graph[] {
  const byTitle = new Map<string, Graph>();
  for (const graph of graphs)
    byTitle.set(graph.title, { ...graph, lines: { ...byTitle.get(graph.title)?.lines, ...graph.lines } });
  return [...byTitle.values()];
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
