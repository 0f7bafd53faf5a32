import type { Resource } from "../plan/model";
import { get, refersTo } from "../plan/values";
import { type Line, line } from "./lines";
import { CACHE_HOUR, HOURS, INSTANCE_HOUR, PRICES, VOLUME_GB } from "./prices";
import { flagAt, numberAt, ofType, textAt, UNKNOWN } from "./read";

/** What EC2 publishes for an instance with detailed monitoring. */
const DETAILED_METRICS = 7;

/** A group that scales is idle at its minimum, whatever its size today. */
function idleSize(group: Resource, stack: readonly Resource[]): number {
  const scales = ofType(stack, "aws_autoscaling_policy").some((policy) => refersTo(policy, group));
  const desired = numberAt(group.values, "desired_capacity");
  return scales || Number.isNaN(desired) ? numberAt(group.values, "min_size") : desired;
}

/** A plan has no references for what it deletes, and no id for what it creates. */
function templateOf(group: Resource, stack: readonly Resource[]): Resource | undefined {
  const templates = ofType(stack, "aws_launch_template");
  const id = textAt(group.values, "launch_template.id");
  const referred = templates.filter((template) => refersTo(group, template));
  return (
    templates.find(({ values }) => id !== UNKNOWN && values.id === id) ??
    (referred.length === 1 ? referred[0] : undefined)
  );
}

export function priceGroup(group: Resource, stack: readonly Resource[]): Line[] {
  const hosts = idleSize(group, stack);
  const template = templateOf(group, stack)?.values;
  const type = textAt(template, "instance_type");
  const addresses = hosts * flagAt(template, "network_interfaces.associate_public_ip_address");
  const metrics = hosts * flagAt(template, "monitoring.enabled") * DETAILED_METRICS;
  return [
    line(`EC2 ${type}`, hosts * HOURS, "hours", INSTANCE_HOUR.get(type)),
    ...get(template, "block_device_mappings.ebs").map((disk) => {
      const kind = textAt(disk, "volume_type");
      return line(`EBS ${kind}`, hosts * numberAt(disk, "volume_size"), "GiB", VOLUME_GB.get(kind));
    }),
    line("Public IPv4 addresses", addresses * HOURS, "hours", PRICES.addressHour),
    line("EC2 detailed monitoring", metrics, "metrics", PRICES.metric),
  ];
}

export function priceCache({ values }: Resource): Line[] {
  const kind = `${textAt(values, "engine", "redis")} ${textAt(values, "node_type")}`;
  const nodes = numberAt(values, "num_cache_clusters");
  return [line(`ElastiCache ${kind}`, nodes * HOURS, "hours", CACHE_HOUR.get(kind))];
}
