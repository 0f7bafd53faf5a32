import { UserError } from "../../support/errors";
import { hasChanges, type StagePlan } from "../plan/model";
import { series } from "../../support/wording";
import { awaitsBucket, inspectBackend } from "./backend";
import { borrowedBy } from "./deployed";
import { allEnded } from "./graph";
import { locksOn } from "./locks";
import type { Draft, Session } from "./session";
import { requireState } from "./states/lost";

/** Applying its upstream may unblock a stack. Any other blocked stack has a fault, which stops the whole run. */
export function refuseBlocked({ mode, stacks }: StagePlan): void {
  const moving = new Set<string>();
  for (const stack of stacks)
    if (hasChanges(stack) || stack.dependencies.some((name) => moving.has(name))) moving.add(stack.name);
  const faulty = stacks.filter(
    ({ name, certainty }) => certainty === "blocked" && (mode === "destroy" || !moving.has(name)),
  );
  if (faulty.length > 0)
    throw new UserError(
      faulty.map(({ name, reason }) => ({ message: `${name} can't be planned: ${reason}` })),
    );
}

/** Terraform locks one stack at a time, so a second run would otherwise start on those that the first has yet to reach. */
export async function refuseLocked({ stacks, leftOut, backend }: Session): Promise<void> {
  const upstream = leftOut.filter(({ name }) =>
    stacks.some(({ dependencies }) => dependencies.includes(name)),
  );
  const held = (
    await Promise.all([...stacks, ...upstream].filter((stack) => !awaitsBucket(stack, backend)).map(locksOn))
  ).flatMap((locks) => locks.slice(0, 1));
  if (held.length === 0) return;
  throw new UserError(
    held.map(({ lock: { stack, who = "someone", since, id } }, index) => ({
      message: `${stack} is locked by ${who}${since ? ` since ${since}` : ""}${id ? ` (lock ${id})` : ""}.`,
      fix:
        index === held.length - 1
          ? "Wait for that run to end. If it is dead, run mirrorform unlock."
          : undefined,
    })),
  );
}

/** Throws if any stack's state was written after it was planned, or a value that it borrows has changed. */
export async function refuseStale(session: Session, drafts: readonly Draft[]): Promise<void> {
  const { backend, target } = session;
  const wasBootstrapped =
    backend && !backend.hasBucket && target.state && (await inspectBackend(target.state))?.hasBucket;
  const stale = await allEnded(
    session.stacks.map(async (stack) => {
      const { state: planned, borrowed } = drafts.find(({ name }) => name === stack.name) ?? {};
      if (planned === undefined) return [];
      if (borrowed?.version !== (await borrowedBy(session, stack))?.version)
        return [`what ${stack.name} reads`];
      const isStale =
        (wasBootstrapped && session.isDetached(stack)) || (await session.state(stack)).version !== planned;
      return isStale ? [stack.name] : [];
    }),
  );
  if (stale.flat().length > 0) {
    throw new UserError({
      message: `the plan is stale: the state of ${stale.flat().join(", ")} has changed since it was made.`,
      fix: "Plan again.",
    });
  }
}

/** Throws if a stack that isn't being destroyed still rests on one that is. */
export async function refuseWhileNeeded({ target, backend, io: { signal } }: Session): Promise<void> {
  for (const stack of target.dependants ?? []) {
    if (awaitsBucket(stack, backend)) continue;
    if (!(await requireState(target, stack, { signal })).deployed) continue;
    const needed = target.stacks.map(({ name }) => name).filter((name) => stack.dependencies.includes(name));
    throw new UserError({
      message: `${stack.name} is deployed and depends on ${target.leftOut ? series(needed) : target.stage}.`,
      fix: "Destroy it first.",
    });
  }
}
