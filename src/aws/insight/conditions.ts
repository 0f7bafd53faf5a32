import type { Stage } from "../../mirror/site/model";
import { HOUR, MINUTE } from "../../support/units";
import { acceptCommand } from "../../mirror/status/loss";
import { logGroupName } from "../base/names";
import { WATCH_PERIOD } from "./watcher";
import { type Metric, type StageMetrics, type Traffic, workerIds } from "./metrics";

// Per five minutes. Fewer, and one client's retries would be a high rate.
const FEWEST_ERRORS = 25;
// A file system starts with 2.3 TB of credit. This much lasts about three hours at 100 MiB/s.
const LOW_CREDIT = 1e12;

/** When to raise an alarm. */
export interface Condition {
  /** What is wrong and what to do: it is the text of the notification. */
  readonly advice: string;
  readonly watch: Metric | { readonly expression: string; readonly of: Readonly<Record<string, Metric>> };
  readonly is: readonly ["above" | "below", number];
  /** Seconds. */
  readonly period: number;
  /** How many periods in a row. */
  readonly times: number;
  /** What no data means: trouble, nothing, or no news. */
  readonly silence: "breaching" | "notBreaching" | "ignore";
}

/** Whether mirrors are fresh and whole, and whether what syncs them lives. */
export function syncConditions(stage: Stage, metrics: StageMetrics): Record<string, Condition> {
  const status = `mirrorform status --stage ${stage.name}`;
  const logs = (part: string): string => logGroupName(stage, part);
  // A silent watcher has an alarm of its own, and must not make these say that all is well.
  const reported = { period: WATCH_PERIOD, times: 2, silence: "ignore" } as const;
  const worker = (id: string): Condition => ({
    advice: `${id} has had no host in service for 30 minutes, so its mirrors don't sync. Read its Auto Scaling group's activity and the log group ${logs(id)}.`,
    watch: metrics.group(id).scaling("GroupInServiceInstances", "Maximum"),
    is: ["below", 1],
    period: 5 * MINUTE,
    times: 6,
    silence: "breaching",
  });

  return {
    "stale-mirrors": {
      advice: `A mirror is far behind its schedule, or missing from the status. Run "${status}" to see which, then read its worker's log group, ${logs("worker-N")}.`,
      watch: metrics.watcher("StaleMirrors", "Minimum"),
      is: ["above", 0],
      ...reported,
    },
    "broken-mirrors": {
      advice: `A mirror's index disagrees with its files, or a sync would leave or has left it a third smaller. The watcher's own message names it. Check the upstream. "${status}" shows a loss, and "${acceptCommand("MIRROR", stage.name)}" accepts it.`,
      watch: metrics.watcher("BrokenMirrors", "Minimum"),
      is: ["above", 0],
      ...reported,
    },
    "silent-watcher": {
      advice: `The watcher has reported nothing for 30 minutes, so stale and broken mirrors go unnoticed. Read the log group ${logs("watcher")}.`,
      watch: metrics.watcher("StatusAge", "Minimum"),
      // No age is negative: only silence raises this.
      is: ["below", 0],
      period: WATCH_PERIOD,
      times: (30 * MINUTE) / WATCH_PERIOD,
      silence: "breaching",
    },
    "dead-manager": {
      advice: `The manager, which publishes the status every minute, has not for 10. Read the log group ${logs("manager")} and check Valkey. Terminate the host to get a new one.`,
      watch: metrics.watcher("StatusAge", "Minimum"),
      is: ["above", 10 * MINUTE],
      ...reported,
    },
    ...Object.fromEntries(workerIds(stage).map((id) => [`dead-${id}`, worker(id)])),
  };
}

/** Whether nginx and the file system can serve. */
export function originConditions(stage: Stage, metrics: StageMetrics): Record<string, Condition> {
  const credits: Condition = {
    advice:
      "EFS has used over half of its burst credits. Without them, syncs and downloads crawl. Set storage.throughput to elastic, or sync less often.",
    watch: metrics.fileSystem("BurstCreditBalance", "Minimum"),
    is: ["below", LOW_CREDIT],
    period: 5 * MINUTE,
    times: 3,
    silence: "ignore",
  };
  return {
    "no-healthy-server": {
      advice: `No nginx host passes its health check, so only cached files are served. Read the log group ${logGroupName(stage, "server")} and check the EFS mount.`,
      watch: metrics.servers("HealthyHostCount", "Maximum"),
      is: ["below", 1],
      period: MINUTE,
      times: 5,
      silence: "breaching",
    },
    ...(stage.storage.throughput === "bursting" && { "burst-credits": credits }),
  };
}

/** Whether users get errors, or take more than expected. */
export function trafficConditions({ alerts }: Stage, traffic: Traffic): Record<string, Condition> {
  const { requests, errors, errorPercent } = traffic;
  return {
    "error-rate": {
      advice: `Over ${alerts.errorPercent}% of requests get a 5xx answer. Look at the nginx hosts on the dashboard, and run the saved Athena query "errors".`,
      watch: {
        expression: `IF((${errorPercent}) * requests / 100 >= ${FEWEST_ERRORS}, ${errorPercent}, 0)`,
        of: { requests, errors },
      },
      is: ["above", alerts.errorPercent],
      period: 5 * MINUTE,
      times: 2,
      silence: "notBreaching",
    },
    "bytes-served": {
      advice: `An hour's downloads passed alerts.servedPerHour, and each byte is billed. Run the saved Athena queries "top-clients" and "top-files", and block abusers under firewall in the site file.`,
      watch: traffic.bytes,
      is: ["above", alerts.servedPerHour],
      period: HOUR,
      times: 1,
      silence: "notBreaching",
    },
  };
}
