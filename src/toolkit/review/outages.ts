import { isDeepStrictEqual } from "node:util";
import { type Change, isLost, type StackPlan } from "../plan/model";
import { GROUP, rolls, stopsFirst } from "./hosts";
import type { Concern } from "./model";
import { describeLoss } from "./resource";
import { isEmpty } from "../plan/compare";
import { isHidden } from "../plan/values";
import { strings } from "./read";
import { series } from "../../support/wording";

export const CDN = "aws_cloudfront_distribution";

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

/** Returns what a plan takes out of service, for a time or for good. `vital` are further losses that do. */
export function outagesOf(stacks: readonly StackPlan[], vital?: ReadonlySet<Change>): Concern[] {
  return stacks.flatMap(({ name, resources }) =>
    resources.flatMap((change) => {
      const text = vital?.has(change) ? describeLoss(change) : interruption(change);
      return text ? [{ stack: name, address: change.address, text, forcedBy: change.forcedBy }] : [];
    }),
  );
}

/** How a change stops a resource from serving, as words that follow its address. */
export function interruption(change: Change): string | undefined {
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
