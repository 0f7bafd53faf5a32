import { UserError } from "../../../support/errors";
import { hints } from "../../../support/hints";
import { hasChanges, type StagePlan } from "../../plan/model";
import { series } from "../../../support/wording";
import { awaitsBucket, inspectBackend } from "../states/backend";
import { deployedInputsOf } from "../planning/deployed-inputs";
import { settleAll } from "../stacks/graph";
import { locksOn } from "../states/locks";
import type { Draft } from "../scope";
import type { Session } from "../session";
import { requireState } from "../states/lost";

/** Throws if a stack is blocked, unless applying its upstream may unblock it. */
export function refuseBlocked({ mode, stacks }: StagePlan): void {
  const moving = new Set<string>();
  for (const stack of stacks)
    if (hasChanges(stack) || stack.dependencies.some((name) => moving.has(name))) moving.add(stack.name);
  const faulty = stacks.filter(
    ({ name, certainty }) => certainty === "blocked" && (mode === "destroy" || !moving.has(name)),
  );
  if (faulty.length > 0)
    throw new UserError(
      "terraform-failed",
      faulty.map(({ name, reason }) => ({ message: `${name} can't be planned: ${reason}` })),
    );
}

/** Throws if any state is locked. Terraform locks one at a time, so a second run could otherwise overtake the first. */
export async function refuseLocked({ stacksAndUpstream, backend }: Session): Promise<void> {
  const stacks = stacksAndUpstream.filter((stack) => !awaitsBucket(stack, backend));
  const held = (await Promise.all(stacks.map(locksOn))).flatMap((locks) => locks.slice(0, 1));
  if (held.length === 0) return;
  throw new UserError(
    "locked",
    held.map(({ lock: { stack, who = "someone", since, id } }, index) => ({
      message: `${stack} is locked by ${who}${since ? ` since ${since}` : ""}${id ? ` (lock ${id})` : ""}.`,
      fix:
        index === held.length - 1
          ? `Wait for that run to end. If it is dead, run ${hints().command("unlock")}.`
          : undefined,
    })),
  );
}

/** Throws if any stack's state was written after it was planned, or a value that it reads has changed. */
export async function refuseStale(session: Session, drafts: readonly Draft[]): Promise<void> {
  const { backend, target } = session;
  const wasBootstrapped =
    backend && !backend.hasBucket && target.state && (await inspectBackend(target.state))?.hasBucket;
  const stale = await settleAll(
    session.stacks.map(async (stack) => {
      const { state: planned, borrowed } = drafts.find(({ name }) => name === stack.name) ?? {};
      if (planned === undefined) return [];
      if (borrowed?.version !== (await deployedInputsOf(session, stack))?.version)
        return [`what ${stack.name} reads`];
      const isStale =
        (wasBootstrapped && session.isDetached(stack)) || (await session.state(stack)).version !== planned;
      return isStale ? [stack.name] : [];
    }),
  );
  if (stale.flat().length > 0) {
    throw new UserError("stale-plan", {
      message: `The plan is stale: the state of ${stale.flat().join(", ")} has changed since it was made.`,
      fix: "Plan again.",
    });
  }
}

/** Throws if a stack that isn't being destroyed still depends on one that is. */
export async function refuseWhileNeeded({ target, backend, io: { signal } }: Session): Promise<void> {
  for (const stack of target.dependants ?? []) {
    if (awaitsBucket(stack, backend)) continue;
    if (!(await requireState(target, stack, { signal })).deployed) continue;
    const needed = target.stacks.map(({ name }) => name).filter((name) => stack.dependencies.includes(name));
    throw new UserError("in-use", {
      message: `${stack.name} is deployed and depends on ${target.leftOut ? series(needed) : target.stage}.`,
      fix: "Destroy it first.",
    });
  }
}
