import { METRICS_NAMESPACE } from "../../mirror/hosts/layout";
import type { Stage } from "../../mirror/site/model";
import { acceptCommand } from "../../mirror/status";
import type { WatchMetrics } from "../../mirror/watch/report";
import { MINUTE } from "../../support/units";
import { type Metric, metricsOf, type Panel } from "../base/monitoring";
import { logGroupName } from "../base/names";

/** Seconds between two runs of the watcher, and so between two values of its metrics. */
export const WATCH_PERIOD = 5 * MINUTE;

/** For an alarm on a metric of the watcher. Its silence has an alarm of its own, and must not clear another. */
export const TWO_ROUNDS = { period: WATCH_PERIOD, times: 2, silence: "ignore" } as const;

export function watcherMetric(
  stage: Stage,
  name: keyof WatchMetrics,
  statistic: Metric["statistic"],
): Metric {
  return metricsOf(stage.region, METRICS_NAMESPACE, { Site: stage.site, Stage: stage.name })(name, statistic);
}

/** Whether mirrors are fresh and whole, and whether the watcher that says so lives. */
export function freshnessPanel(stage: Stage): Panel {
  const status = `mirrorform status --stage ${stage.name}`;
  // Our commands don't find a module's mirror.
  const look = stage.portable ? "Open the portal's status page" : `Run "${status}"`;
  const accept = stage.portable
    ? ""
    : ` "${status}" shows a loss, and "${acceptCommand("MIRROR", stage.name)}" accepts it.`;
  const alarms: Panel["alarms"] = {
    "stale-mirrors": {
      advice: `A mirror is far behind its schedule, or missing from the status. ${look} to see which, then read its worker's log group, ${logGroupName(stage, "worker-N")}.`,
      watch: watcherMetric(stage, "StaleMirrors", "Minimum"),
      is: ["above", 0],
      ...TWO_ROUNDS,
    },
    "broken-mirrors": {
      advice: `A mirror's index disagrees with its files, or a sync would leave or has left it a third smaller. The watcher's own message names it. Check the upstream.${accept}`,
      watch: watcherMetric(stage, "BrokenMirrors", "Minimum"),
      is: ["above", 0],
      ...TWO_ROUNDS,
    },
    "silent-watcher": {
      advice: `The watcher has reported nothing for 30 minutes, so stale and broken mirrors go unnoticed. Read the log group ${logGroupName(stage, "watcher")}.`,
      watch: watcherMetric(stage, "StatusAge", "SampleCount"),
      is: ["below", 1],
      period: WATCH_PERIOD,
      times: (30 * MINUTE) / WATCH_PERIOD,
      silence: "breaching",
    },
  };
  const graphs: Panel["graphs"] = [
    {
      title: "Mirrors in trouble",
      lines: {
        "stale or missing": watcherMetric(stage, "StaleMirrors", "Maximum"),
        broken: watcherMetric(stage, "BrokenMirrors", "Maximum"),
      },
    },
    {
      title: "Worst age over allowed age: above 1 is stale",
      lines: { worst: watcherMetric(stage, "WorstAgeRatio", "Maximum") },
    },
  ];
  return { concern: "freshness", alarms, graphs };
}
