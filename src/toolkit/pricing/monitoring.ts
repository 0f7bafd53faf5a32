import type { Resource, Value } from "../plan/model";
import { get, isBlock, isText, parseJson, refersTo } from "../plan/values";
import { ASSUMED, type Line, line } from "./lines";
import { HOURS, PRICES } from "./prices";
import { numberAt, ofType, textAt } from "./read";

const LOG_GIB = 0.5;
/** A log group with no expiry is priced as it stands after a year. */
const LOG_DAYS_WITHOUT_EXPIRY = 365;
const RUN_SECONDS = 10;
const UNSCHEDULED_RUNS = 1000;
const HOURS_IN = { minute: 1 / 60, hour: 1, day: 24 };

export function priceLogGroup({ values }: Resource): Line[] {
  const kept = numberAt(values, "retention_in_days", 0);
  const months = (kept === 0 ? LOG_DAYS_WITHOUT_EXPIRY : kept) / 30;
  return [
    line("Logs ingested", LOG_GIB, "GiB", PRICES.logsIngestedGb, ASSUMED),
    line("Logs kept", LOG_GIB * months, "GiB", PRICES.logsKeptGb, ASSUMED),
  ];
}

function runsOf({ values }: Resource): number {
  const [, count, unit] =
    /^rate\((\d+) (minute|hour|day)s?\)$/.exec(textAt(values, "schedule_expression")) ?? [];
  return HOURS / (Number(count) * HOURS_IN[unit as keyof typeof HOURS_IN]);
}

export function priceFunction(lambda: Resource, stack: readonly Resource[]): Line[] {
  const callers = stack.filter(
    (each) => refersTo(each, lambda) || (isText(each.values.arn) && each.values.arn === lambda.values.arn),
  );
  const targets = ofType(callers, "aws_cloudwatch_event_target");
  const rules = ofType(stack, "aws_cloudwatch_event_rule").filter((rule) =>
    targets.some(
      (target) =>
        refersTo(target, rule) || (isText(rule.values.name) && target.values.rule === rule.values.name),
    ),
  );
  const schedules = [...rules, ...ofType(callers, "aws_scheduler_schedule")].filter(
    ({ values }) => get(values, "schedule_expression").length > 0,
  );
  const runs =
    schedules.length > 0 ? schedules.reduce((total, each) => total + runsOf(each), 0) : UNSCHEDULED_RUNS;
  const seconds = Math.min(RUN_SECONDS, numberAt(lambda.values, "timeout", 3));
  const memory = numberAt(lambda.values, "memory_size", 128) / 1024;
  const isArm = get(lambda.values, "architectures").includes("arm64");
  const price = isArm ? PRICES.lambdaArmGbSecond : PRICES.lambdaGbSecond;
  return [line(isArm ? "Lambda" : "Lambda on x86", runs * seconds * memory, "GiB-seconds", price, ASSUMED)];
}

function metricsOf({ values }: Resource): Value[] {
  return get(values, "metric_query").length > 0 ? get(values, "metric_query.metric") : [values];
}

/** An alarm is billed for each metric that it reads. */
export function priceAlarm(alarm: Resource): Line[] {
  const metrics = metricsOf(alarm);
  const count = metrics.length > 0 && metrics.every(isBlock) ? metrics.length : NaN;
  return [line("CloudWatch alarms", count, "metrics", PRICES.alarm)];
}

/** The CloudWatch agent's configuration shows in a bucket's object, and each measurement is a custom metric. */
export function priceObject({ values }: Resource): Line[] {
  if (!textAt(values, "key").endsWith("cloudwatch-agent.json")) return [];
  const encoded = Buffer.from(textAt(values, "content_base64", ""), "base64").toString();
  const config = parseJson(values.content) ?? parseJson(encoded);
  const [collected] = get(config, "metrics.metrics_collected");
  const measured = isBlock(collected) ? get(Object.values(collected), "measurement").length : 0;
  return [line("Custom metrics", config === undefined ? NaN : measured, "metrics", PRICES.metric)];
}

/** No resource stands for a custom metric, so they are counted by the alarms on them, each once. */
export function priceWatchedMetrics(resources: readonly Resource[]): Line {
  const names = ofType(resources, "aws_cloudwatch_metric_alarm")
    .flatMap(metricsOf)
    .filter((metric) => !textAt(metric, "namespace").startsWith("AWS/"))
    .map((metric) =>
      JSON.stringify([
        textAt(metric, "namespace"),
        textAt(metric, "metric_name"),
        get(metric, "dimensions").filter((each) => isBlock(each) && Object.keys(each).length > 0),
      ]),
    );
  return line("Custom metrics", new Set(names).size, "metrics", PRICES.metric);
}
