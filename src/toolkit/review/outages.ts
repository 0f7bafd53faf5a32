import { isDeepStrictEqual } from "node:util";
import { type Change, isLost, type StagePlan } from "../plan/model";
import { GROUP, rolls, stopsFirst } from "./hosts";
import { partOf } from "./mirror";
import type { Concern } from "./model";
import { describeLoss } from "./resource";
import { isEmpty, isHidden, strings } from "./values";
import { series } from "../../support/wording";

const CDN = "aws_cloudfront_distribution";

/** What serves nobody between its deletion and its replacement, in any app. */
const SERVING = new Set(
  `cloudfront_distribution cloudfront_vpc_origin lb alb elb lb_listener api_gateway_rest_api apigatewayv2_api
  ecs_service eks_cluster instance`
    .split(/\s+/)
    .map((type) => `aws_${type}`),
);

/** Attributes that AWS changes in place, but by stopping the resource. */
const RESTARTS: Record<string, readonly string[] | undefined> = {
  aws_instance: ["instance_type", "user_data", "user_data_base64"],
  aws_db_instance: ["instance_class", "engine_version", "port"],
  aws_rds_cluster: ["engine_version", "port"],
  aws_rds_cluster_instance: ["instance_class"],
};

/** What every request to a mirror needs, by stack and type. An old one's users can't move to a new one unharmed. */
const BENEATH: Record<string, Record<string, string | undefined> | undefined> = {
  network: { aws_vpc: "VPC", aws_subnet: "subnets" },
  storage: { aws_efs_mount_target: "mount targets", aws_efs_access_point: "access points" },
};
const IN_DELIVERY: Record<string, string | undefined> = {
  [CDN]: "distribution",
  aws_cloudfront_vpc_origin: "origin",
  aws_lb: "load balancer",
  aws_lb_listener: "load balancer",
  [GROUP]: "servers",
};

export interface Outages {
  readonly concerns: Concern[];
  /** Set when a mirror stops serving: the parts that it loses, such as "VPC". It is empty if it loses none. */
  readonly lostParts?: readonly string[];
}

/** Returns what a plan takes out of service, for a time or for good. */
export function outagesOf(plan: StagePlan): Outages {
  const found = plan.stacks.flatMap((stack) => {
    const part = partOf(plan, stack);
    return stack.resources.flatMap((change) => {
      const beneath = isLost(change) ? BENEATH[part ?? ""]?.[change.type] : undefined;
      const text = beneath ? describeLoss(change) : interruption(change);
      const name = beneath ?? (part === "delivery" ? IN_DELIVERY[change.type] : undefined);
      return text ? [{ stack: stack.name, change, text, name }] : [];
    });
  });
  const inPath = found.filter(({ name }) => name !== undefined);
  const lost = new Set(inPath.flatMap(({ change, name = "" }) => (isLost(change) ? name : [])));
  // They go with their VPC, which says more.
  if (lost.has("VPC")) lost.delete("subnets");
  return {
    concerns: found.map(({ stack, change: { address, forcedBy }, text }) => ({
      stack,
      address,
      text,
      forcedBy,
    })),
    ...(inPath.length > 0 && {
      lostParts: [...lost].sort((a, b) => Number(b === "VPC") - Number(a === "VPC")),
    }),
  };
}

/** How a change stops a resource from serving, as words that follow its address. */
function interruption(change: Change): string | undefined {
  const { mode, type, action, before, after } = change;
  if (mode !== "managed" || !before) return undefined;
  const isBalanced = type === GROUP && !(isEmpty(before.target_group_arns) && isEmpty(before.load_balancers));
  if (isLost(change))
    return (SERVING.has(type) || isBalanced) && !change.createBeforeDestroy
      ? describeLoss(change)
      : undefined;
  if (action !== "update" || !after) return undefined;

  if (isBalanced && rolls(change) && stopsFirst(change))
    return "stops its hosts before their replacements serve";
  if (["max_size", "desired_count"].some((key) => after[key] === 0 && before[key] !== 0))
    return "is scaled to zero";
  if (type === CDN) {
    if (before.enabled === true && after.enabled === false) return "is disabled";
    const dropped = strings(before.aliases).filter((name) => !strings(after.aliases).includes(name));
    return dropped.length > 0 && !isHidden(after.aliases)
      ? `no longer answers at ${series(dropped)}`
      : undefined;
  }
  const causes = (RESTARTS[type] ?? []).filter((key) => !isDeepStrictEqual(before[key], after[key]));
  return causes.length > 0 ? `is stopped and started, for its new ${series(causes)}` : undefined;
}
