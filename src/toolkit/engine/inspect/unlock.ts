import { UserError } from "../../../support/errors";
import type { Io, StackResult } from "../../plan/events";
import { recordRun } from "../history/write";
import { stacksOf, type Target } from "../target";
import { type HeldLock, type Lock, locksOn } from "../states/locks";
import { findOrphans, type Orphans } from "./orphans";

export interface UnlockOptions extends Io {
  /** Asked once, and only if a lock is held. */
  readonly approve: (locks: readonly Lock[]) => Promise<boolean>;
  /** Without it, every stack of the stage. */
  readonly stacks?: readonly string[];
}

export interface UnlockResult extends Orphans {
  readonly stage: string;
  readonly released: readonly Lock[];
}

/** Releases the locks that a killed run left, and looks for what that run made without recording it. */
export async function unlock(
  target: Target,
  { approve, stacks: names, ...io }: UnlockOptions,
): Promise<UnlockResult> {
  const stacks = stacksOf(target, names);
  const held = (await Promise.all(stacks.map(locksOn))).flat();
  const released = held.map(({ lock }) => lock);
  if (held.length > 0) {
    const run = { operation: "unlock" as const, startedAt: new Date(), stacks: [] as StackResult[] };
    try {
      if (!(await approve(released)))
        throw new UserError("not-approved", { message: "Not approved, so no lock was released." });
      for (const each of held) run.stacks.push({ stack: await release(each), result: "applied" });
    } catch (error) {
      await recordRun(target, { ...run, error }, io);
      throw error;
    }
    await recordRun(target, run, io);
  }
  return { stage: target.stage, released, ...(await findOrphans(target, stacks, io)) };
}

async function release(held: HeldLock): Promise<string> {
  if (await held.release()) return held.lock.stack;
  throw new UserError("locked", {
    message: `Another run has taken the lock on ${held.lock.stack} meanwhile, so it was left alone.`,
    fix: "Run unlock again to see who holds it.",
  });
}
