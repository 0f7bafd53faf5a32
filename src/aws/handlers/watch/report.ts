import { CloudWatchClient, PutMetricDataCommand } from "@aws-sdk/client-cloudwatch";
import { HOUR } from "../../../support/units";
import type { Subject } from "./assess";
import { WATCH_METRICS, type WatchSettings } from "./contract";

const cloudWatch = new CloudWatchClient({});

/** A custom metric costs $0.30 a month, so these describe the whole stage, and the log describes each mirror. */
export async function putMetrics(
  { namespace, site, stage }: WatchSettings,
  subjects: readonly Subject[],
  statusAge: number,
): Promise<void> {
  const Dimensions = [
    { Name: "Site", Value: site.name },
    { Name: "Stage", Value: stage },
  ];
  const metrics = [
    [WATCH_METRICS.staleMirrors, "Count", subjects.filter(({ notes }) => notes.late).length],
    [WATCH_METRICS.brokenMirrors, "Count", subjects.filter(({ notes }) => notes.broken ?? notes.loss).length],
    [WATCH_METRICS.statusAge, "Seconds", statusAge],
    [WATCH_METRICS.worstAgeRatio, "None", Math.max(0, ...subjects.map(({ ratio }) => ratio))],
  ] as const;
  const MetricData = metrics.map(([MetricName, Unit, Value]) => ({ MetricName, Unit, Value, Dimensions }));
  await cloudWatch.send(new PutMetricDataCommand({ Namespace: namespace, MetricData }));
}

export function logMirrors(subjects: readonly Subject[]): void {
  const round = (value: number): number => Math.round(value * 100) / 100;
  for (const { mirror, notes, fresh, ratio } of subjects) {
    const line = {
      mirror: mirror.name,
      state: fresh.state,
      age: fresh.age,
      ageHours: fresh.age === undefined ? undefined : round(fresh.age / HOUR),
      ageRatio: round(ratio),
      size: fresh.size,
      probe: notes.probed?.verdict,
      reason: notes.probed?.reason,
      repairs: notes.broken?.repairs,
      loss: notes.loss,
    };
    // Lambda's console would put a time and a request id in front.
    process.stdout.write(`${JSON.stringify(line)}\n`);
  }
}
