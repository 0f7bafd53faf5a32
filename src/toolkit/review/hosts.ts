// What a plan does to the hosts of Auto Scaling groups. Terraform calls most of it an update in place.
import { isDeepStrictEqual } from "node:util";
import { type Change, isComplete, isLost, type StagePlan } from "../plan/model";
import { isEmpty } from "../plan/compare";
import { get } from "../plan/values";
import { strings } from "./read";
import { plural } from "../../support/wording";

export const GROUP = "aws_autoscaling_group";
const LAUNCH_SETTINGS = ["launch_template", "mixed_instances_policy", "launch_configuration"];

const differs = ({ action, before, after }: Change, attributes: readonly string[]): boolean =>
  action === "update" && attributes.some((key) => !isDeepStrictEqual(before?.[key], after?.[key]));

export const launchesDifferently = (group: Change): boolean => differs(group, LAUNCH_SETTINGS);

/** Whether Terraform starts an instance refresh: for a new template or version of it, or for one of `triggers`. */
export function rolls(change: Change): boolean {
  const triggers = strings(get(change.after, "instance_refresh.triggers"));
  return (
    change.type === GROUP &&
    !isEmpty(change.after?.instance_refresh) &&
    differs(change, [...LAUNCH_SETTINGS, ...triggers])
  );
}

/** Whether a refresh may leave the group with no host for a time. */
export function stopsFirst({ after }: Change): boolean {
  const [least] = get(after, "instance_refresh.preferences.min_healthy_percentage");
  const [most] = get(after, "instance_refresh.preferences.max_healthy_percentage");
  const size = after?.desired_capacity ?? after?.min_size;
  return least === 0 || (size === 1 && least !== 100 && (most ?? 100) === 100);
}

/** Returns a clause for the verdict, such as "replaces every host", or nothing when the hosts stay. */
export function replacedHosts(plan: StagePlan): string | undefined {
  const groups = plan.stacks
    .flatMap(({ resources }) => resources)
    .filter(({ mode, type, before }) => mode === "managed" && type === GROUP && before);
  const replaced = groups.filter((group) => group.action === "replace" || rolls(group));
  if (replaced.length === 0) return undefined;
  return isComplete(plan) && groups.every((group) => isLost(group) || rolls(group))
    ? "replaces every host"
    : `replaces every host of ${plural(replaced.length, "group")}`;
}
