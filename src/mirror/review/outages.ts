import { type Change, isLost, type StagePlan, type Values } from "../../toolkit/plan/model";
import { GROUP } from "../../toolkit/review/hosts";
import { CDN, interruption } from "../../toolkit/review/outages";
import { field } from "../../toolkit/review/read";
import { mirrorsOutput, partOf } from "./stacks";

/** What every request needs, by stack and type. Losing one is an outage even if its replacement comes first. */
const BENEATH: Record<string, Record<string, string | undefined> | undefined> = {
  network: { aws_vpc: "VPC", aws_subnet: "subnets" },
  storage: {
    aws_efs_mount_target: "mount targets",
    aws_efs_access_point: "access points",
    aws_lambda_function_url: "function",
  },
};
/** What takes the mirror offline when it stops serving. */
const IN_DELIVERY: Record<string, string | undefined> = {
  [CDN]: "distribution",
  aws_cloudfront_vpc_origin: "origin",
  aws_lb: "load balancer",
  aws_lb_listener: "load balancer",
  [GROUP]: "servers",
};

interface MirrorOutage {
  readonly losses: ReadonlySet<Change>;
  /** What `losses` are called, such as "VPC". It is empty if the mirror stops serving and loses nothing. */
  readonly lostParts: readonly string[];
}

/** Returns how a plan takes the mirror offline, or nothing if it doesn't. */
export function mirrorOutage(plan: StagePlan): MirrorOutage | undefined {
  // What goes with the last mirror of its sort takes nothing offline that is still wanted.
  const { before = {}, after = {} } = (plan.mode === "apply" && mirrorsOutput(plan)) || {};
  const has = (mirrors: Values, sort: string): boolean =>
    Object.values(mirrors).some((each) => field(each, sort) !== undefined);
  const isSpare = ({ type }: Change): boolean => {
    const sort = type === "aws_lambda_function_url" ? "onDemand" : "worker";
    return type !== CDN && Object.keys(after).length > 0 && has(before, sort) && !has(after, sort);
  };
  const causes = plan.stacks.flatMap((stack) => {
    const part = partOf(plan, stack) ?? "";
    return stack.resources.flatMap((change) => {
      const name =
        part === "delivery"
          ? interruption(change) && IN_DELIVERY[change.type]
          : isLost(change) && BENEATH[part]?.[change.type];
      return name && !isSpare(change) ? [{ change, name }] : [];
    });
  });
  if (causes.length === 0) return undefined;
  const lost = causes.filter(({ change }) => isLost(change));
  const names = new Set(lost.map(({ name }) => name));
  // They go with their VPC, which says more.
  if (names.has("VPC")) names.delete("subnets");
  return {
    losses: new Set(lost.map(({ change }) => change)),
    lostParts: [...names].sort((a, b) => Number(b === "VPC") - Number(a === "VPC")),
  };
}
