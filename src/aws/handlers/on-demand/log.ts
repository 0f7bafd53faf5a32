import { METRICS_NAMESPACE } from "../../../mirror/hosts/layout";
import { EVENT_METRICS, type FetchEvent } from "../../../mirror/on-demand/store/notes";

/** An event's line in the log. CloudWatch makes a metric of one in its embedded format, with no call and no permission. */
export function logLine(name: string, event: FetchEvent): string {
  if (event.outcome === "success") return JSON.stringify(event);
  const metric = EVENT_METRICS[event.outcome];
  const definition = {
    Namespace: METRICS_NAMESPACE,
    Dimensions: [["Name"]],
    Metrics: [{ Name: metric, Unit: "Count" }],
  };
  return JSON.stringify({
    ...event,
    Name: name,
    [metric]: 1,
    _aws: { Timestamp: Date.now(), CloudWatchMetrics: [definition] },
  });
}
