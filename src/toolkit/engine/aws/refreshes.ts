import { setTimeout as sleep } from "node:timers/promises";
import type { InstanceRefresh } from "@aws-sdk/client-auto-scaling";
import { asRefusal, UserError } from "../../../support/errors";
import type { Io } from "../../plan/events";
import type { SynthesizedStack } from "../../terraform/manifest";
import type { Change, StackPlan } from "../../plan/model";
import { ask, autoScaling } from "./clients";
import { accessTo } from "./settings";

const MINUTE = 60_000;
/** AWS refuses requests from a clock that is further off than this. */
const CLOCK_SKEW = 5 * MINUTE;

const BAD_ENDS: Readonly<Record<string, string>> = {
  Failed: "failed",
  Cancelled: "was cancelled",
  RollbackSuccessful: "was rolled back",
  RollbackFailed: "failed, and so did its rollback",
};

/** In milliseconds. */
export interface PollOptions {
  readonly interval: number;
  readonly limit: number;
}

interface Watch extends PollOptions, Io {
  readonly stack: SynthesizedStack;
  readonly startedAt: Date;
}

/** Waits for the instance refreshes that an apply started, which Terraform doesn't. Throws for any that goes wrong. */
export async function waitForRefreshes(
  stack: SynthesizedStack,
  applied: StackPlan,
  startedAt: Date,
  io: Io,
  polling: PollOptions = { interval: 10_000, limit: 90 * MINUTE },
): Promise<void> {
  const groups = applied.resources.filter(mayRefresh);
  if (groups.length === 0) return;
  io.onEvent?.({ type: "stack-phase", stack: stack.name, phase: "wait" });
  const watch = { stack, startedAt, onEvent: io.onEvent, signal: io.signal, ...polling };
  const ends = await Promise.all(groups.map((group) => follow(group, watch).catch(asRefusal)));
  const failures = ends.filter((end) => end !== undefined);
  if (failures[0])
    throw new UserError(
      failures[0].code,
      failures.flatMap(({ problems }) => problems),
    );
}

function mayRefresh({ mode, type, action, after }: Change): boolean {
  const refresh = after?.instance_refresh;
  const isUpdatedGroup = mode === "managed" && type === "aws_autoscaling_group" && action === "update";
  return isUpdatedGroup && Array.isArray(refresh) && refresh.length > 0;
}

const hasEnded = ({ Status }: InstanceRefresh): boolean =>
  Status === "Successful" || (Status ?? "") in BAD_ENDS;

function isSince(refresh: InstanceRefresh, startedAt: Date): boolean {
  // AWS gives whole seconds. Only a running refresh gets more slack: an ended one may be the last apply's failure.
  const earliest = Math.floor(startedAt.getTime() / 1000) * 1000 - (hasEnded(refresh) ? 0 : CLOCK_SKEW);
  return refresh.StartTime ? refresh.StartTime.getTime() >= earliest : !hasEnded(refresh);
}

async function follow(group: Change, watch: Watch): Promise<undefined> {
  const { stack, startedAt, signal, onEvent, interval, limit } = watch;
  const name = group.before?.name;
  if (typeof name !== "string")
    throw new UserError("unsupported", {
      message: `Can't follow ${group.address}, whose name is sensitive.`,
    });
  const client = await autoScaling(accessTo(stack, group));
  const newest = async (id?: string): Promise<InstanceRefresh | undefined> => {
    const request = { AutoScalingGroupName: name, ...(id && { InstanceRefreshIds: [id] }) };
    const answer = await ask(`follow the instance refresh of ${name}`, () =>
      client.describeInstanceRefreshes(request),
    );
    return answer?.InstanceRefreshes?.[0];
  };

  let refresh = await newest();
  if (!refresh || !isSince(refresh, startedAt)) return;
  const subject = `instance refresh of ${name} (${group.address})`;
  const fix = `It goes on in AWS: aws autoscaling describe-instance-refreshes --auto-scaling-group-name ${name}`;
  const deadline = Date.now() + limit;
  for (let told = ""; ;) {
    const {
      Status = "Pending",
      StatusReason,
      PercentageComplete = 0,
      RollbackDetails,
    }: InstanceRefresh = refresh;
    const text =
      `Instance refresh of ${name}: ${Status}, ${PercentageComplete}%. ${StatusReason ?? ""}`.trim();
    if (text !== told) onEvent?.({ type: "message", level: "info", stack: stack.name, text: (told = text) });
    if (Status === "Successful") return;
    if (hasEnded(refresh)) {
      const reasons = [...new Set([RollbackDetails?.RollbackReason, StatusReason])].filter(Boolean);
      const message = `The ${subject} ${BAD_ENDS[Status]}: ${reasons.join(" ") || "AWS gave no reason."}`;
      throw new UserError("aws-failed", {
        message,
        fix: "The new configuration is applied: mend it, or apply the previous commit.",
      });
    }
    if (Date.now() >= deadline)
      throw new UserError("timed-out", {
        message: `The ${subject} is at ${PercentageComplete}% after ${Math.round(limit / MINUTE)} minutes.`,
        fix,
      });
    await sleep(interval, undefined, { signal }).catch(() => undefined);
    if (signal?.aborted)
      throw new UserError("interrupted", { message: `Interrupted while waiting for the ${subject}.`, fix });
    refresh = (await newest(refresh.InstanceRefreshId)) ?? refresh;
  }
}
