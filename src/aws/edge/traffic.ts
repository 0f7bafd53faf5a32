import type { Stage } from "../../mirror/site/model";
import { HOUR, MINUTE } from "../../support/units";
import { partitionOf } from "../../toolkit/partition";
import { type Graph, type Metric, metricsOf, type Panel } from "../base/monitoring";
import { CLOUDFRONT_REGION } from "../base/names";

// Per five minutes. Fewer, and one client's retries would be a high rate.
const FEWEST_ERRORS = 25;

/** The requests that pass one point. None of these metrics is one of CloudFront's paid extras. */
interface Traffic {
  readonly name: string;
  readonly requests: Metric;
  readonly bytes: Metric;
  readonly errors: Metric;
  /** The share of 5xx answers, as metric math on `errors` and `requests`. */
  readonly errorPercent: string;
}

/** A load balancer's view: only what CloudFront did not have. */
export function loadBalancerTraffic({ region }: Stage, name: string, arnSuffix: string): Traffic {
  const balancer = metricsOf(region, "AWS/ApplicationELB", { LoadBalancer: arnSuffix });
  return {
    name,
    requests: balancer("RequestCount", "Sum"),
    bytes: balancer("ProcessedBytes", "Sum"),
    errors: balancer("HTTPCode_Target_5XX_Count", "Sum"),
    // The count is reported only when it isn't zero.
    errorPercent: "100 * FILL(errors, 0) / requests",
  };
}

function cloudFrontTraffic(distributionId: string): Traffic {
  const cdn = metricsOf(CLOUDFRONT_REGION, "AWS/CloudFront", {
    DistributionId: distributionId,
    Region: "Global",
  });
  return {
    name: "CloudFront",
    requests: cdn("Requests", "Sum"),
    bytes: cdn("BytesDownloaded", "Sum"),
    errors: cdn("5xxErrorRate", "Average"),
    errorPercent: "errors",
  };
}

/** Whether users get errors, or take more than expected: by CloudFront's metrics, or else by those of the hosts behind it. */
export function trafficPanels(stage: Stage, distributionId: string, hosts?: Traffic): Panel[] {
  const edge = partitionOf(stage).cloudFront.metrics ? cloudFrontTraffic(distributionId) : undefined;
  const points = [edge, hosts].filter((each) => each !== undefined);
  const [outermost] = points;
  if (!outermost) return [];
  const { requests, bytes, errors, errorPercent } = outermost;
  const { alerts } = stage;
  const lines = (what: "requests" | "bytes"): Graph["lines"] =>
    Object.fromEntries(points.map((each) => [each.name, each[what]]));
  // A module's mirror has neither our commands nor a site file.
  const onDemand = stage.portable ? "the functions' log" : `"mirrorform status --stage ${stage.name}"`;
  const where = hosts ? `the ${hosts.name} hosts on the dashboard` : onDemand;
  const block = stage.portable ? "" : ", and block abusers under firewall in the site file";

  const alarms: Panel["alarms"] = {
    "error-rate": {
      advice: `Over ${alerts.errorPercent}% of requests get a 5xx answer. Look at ${where}, and run the saved Athena query "errors".`,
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
      advice: `An hour's downloads passed alerts.servedPerHour, and each byte is billed. Run the saved Athena queries "top-clients" and "top-files"${block}.`,
      watch: bytes,
      is: ["above", alerts.servedPerHour],
      period: HOUR,
      times: 1,
      silence: "notBreaching",
    },
  };
  const graphs = [
    { title: "Requests", lines: lines("requests") },
    { title: "Bytes", lines: lines("bytes") },
    ...(edge && hosts ? [cacheHits(edge, hosts)] : []),
    { title: "5xx answers, %", lines: { requests, errors }, formula: errorPercent },
  ];
  return [{ concern: "traffic", alarms, graphs }];
}

/** CloudFront's own hit rate is a paid metric. Misses that go to another origin count as hits here. */
function cacheHits(edge: Traffic, origin: Traffic): Graph {
  return {
    title: `Cache hits: % of requests that did not reach ${origin.name}`,
    lines: { total: edge.requests, misses: origin.requests },
    formula: "IF(total > FILL(misses, 0), 100 * (1 - FILL(misses, 0) / total), 0)",
  };
}
