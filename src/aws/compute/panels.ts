import { METRICS_NAMESPACE } from "../../mirror/hosts";
import type { Stage } from "../../mirror/site/model";
import { MAX_STATUS_AGE } from "../../mirror/tunasync/status";
import { MINUTE } from "../../support/units";
import { type Condition, type Graph, type Metric, metricsOf, type Panel } from "../base/monitoring";
import { awsName, logGroupName } from "../base/names";
import { TWO_ROUNDS, watcherMetric } from "../insight/freshness";

/** Whether nginx can serve. The suffixes are those of the ARNs of its load balancer and target group. */
export function serverPanels(stage: Stage, balancerSuffix: string, targetsSuffix: string): Panel[] {
  const servers = metricsOf(stage.region, "AWS/ApplicationELB", {
    LoadBalancer: balancerSuffix,
    TargetGroup: targetsSuffix,
  });
  const alarms: Panel["alarms"] = {
    "no-healthy-server": {
      advice: `No nginx host passes its health check, so only cached files are served. Read the log group ${logGroupName(stage, "server")} and check the EFS mount.`,
      watch: servers("HealthyHostCount", "Maximum"),
      is: ["below", 1],
      period: MINUTE,
      times: 5,
      silence: "breaching",
    },
  };
  const lines = {
    healthy: servers("HealthyHostCount", "Minimum"),
    unhealthy: servers("UnHealthyHostCount", "Maximum"),
  };
  return [
    { concern: "serving", alarms, graphs: [{ title: "nginx hosts", lines }] },
    { concern: "hosts", graphs: hostGraphs(stage, "server") },
  ];
}

/** Whether the manager lives, by the age of the status that it publishes. */
export function managerPanels(stage: Stage): Panel[] {
  const dead: Condition = {
    advice: `The manager, which publishes the status every minute, has not for 10. Read the log group ${logGroupName(stage, "manager")} and check Valkey. Terminate the host to get a new one.`,
    watch: watcherMetric(stage, "StatusAge", "Minimum"),
    is: ["above", MAX_STATUS_AGE],
    ...TWO_ROUNDS,
  };
  const age = {
    title: "Age of the status, seconds",
    lines: { status: watcherMetric(stage, "StatusAge", "Maximum") },
  };
  return [
    { concern: "freshness", alarms: { "dead-manager": dead }, graphs: [age] },
    { concern: "hosts", graphs: hostGraphs(stage, "manager") },
  ];
}

/** Whether a worker has a host. `id` is that of its group. */
export function workerPanel(stage: Stage, id: string): Panel {
  const dead: Condition = {
    advice: `${id} has had no host in service for 30 minutes, so its mirrors don't sync. Read its Auto Scaling group's activity and the log group ${logGroupName(stage, id)}.`,
    watch: inService(stage, id, "Maximum"),
    is: ["below", 1],
    period: 5 * MINUTE,
    times: 6,
    silence: "breaching",
  };
  return { concern: "hosts", alarms: { [`dead-${id}`]: dead }, graphs: hostGraphs(stage, id) };
}

function inService(stage: Stage, id: string, statistic: Metric["statistic"]): Metric {
  const scaling = metricsOf(stage.region, "AWS/AutoScaling", { AutoScalingGroupName: awsName(stage, id) });
  return scaling("GroupInServiceInstances", statistic);
}

/** One group's line in each of the graphs that all groups share. */
function hostGraphs(stage: Stage, id: string): Graph[] {
  const name = awsName(stage, id);
  const ec2 = metricsOf(stage.region, "AWS/EC2", { AutoScalingGroupName: name });
  const agent = metricsOf(stage.region, METRICS_NAMESPACE, { Group: name });
  // The agent always names the mount, and Amazon Linux's root is XFS.
  const disk = metricsOf(stage.region, METRICS_NAMESPACE, { Group: name, path: "/", fstype: "xfs" });
  return [
    { title: "Hosts in service", lines: { [id]: inService(stage, id, "Minimum") } },
    { title: "CPU, %", lines: { [id]: ec2("CPUUtilization", "Average") } },
    { title: "Memory, %", lines: { [id]: agent("mem_used_percent", "Maximum") } },
    { title: "Root disk, %", lines: { [id]: disk("disk_used_percent", "Maximum") } },
  ];
}
