import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { asRefusal, UserError } from "../../../support/errors";
import { tryParseJson } from "../../../support/try-json";
import type { Io } from "../../plan/events";
import { stateLocation } from "../aws/settings";
import { locksOn } from "./locks";
import { Session } from "../session";
import { CLOCK_SLACK, NO_STATE, parseState, readStateText, readState, type State } from "./read";
import { waitForApplies } from "../supervisor/recovery";
import { commandFor, type Target } from "../target";
import type { LinkedStack } from "../stacks/upstream";
import { onlyIn } from "./compare";
import { stateAddress } from "./address";
import { type Rescued, rescuedAmong } from "./rescued";
import { setAside, storeState } from "./write";
import { isPushed, notePushed, textOf, unpushedOf } from "./unpushed";

export interface Push {
  readonly stack: string;
  readonly file: string;
  readonly to: string;
  readonly resources: number;
}

export interface PushOptions extends Io {
  /** Asked once, and only if there is a state to push. */
  readonly approve: (pushes: readonly Push[]) => Promise<boolean>;
  /** Rescued states from another machine, under the names that they had there. */
  readonly files?: readonly string[];
}

/** Stores the states that Terraform couldn't, unless a backend has been written since. */
export async function pushStates(
  target: Target,
  { approve, files = [], ...io }: PushOptions,
): Promise<Push[]> {
  await waitForApplies(target.stacks, io);
  return Session.with(target, "apply", io, async (session) => {
    const given = files.map((file) => resolve(file));
    const known = session.stacks.flatMap((stack) => rescuedAmong(stack, given)).map(({ file }) => file);
    const stray = given.find((file) => !existsSync(file) || !known.includes(file));
    if (stray !== undefined)
      throw new UserError("invalid-file", {
        message: existsSync(stray)
          ? "This is not a rescued state of any of these stacks."
          : "There is no such file.",
        fix: "Keep the name that the run gave it, and choose that run's stage.",
        at: { file: stray },
      });

    const found = [];
    for (const stack of session.stacks) {
      const all = [...(await unpushedOf(session, stack)), ...rescuedAmong(stack, given)];
      for (const rescued of new Map(all.map((each) => [each.file, each])).values()) {
        const text = await textOf(stack, rescued);
        const resources = parseState(stack.name, text).instances.length;
        const push = { stack: stack.name, file: rescued.file, to: stateAddress(stack), resources };
        found.push({ stack, rescued, text, push });
      }
    }
    const pushes = found.map(({ push }) => push);
    if (pushes.length > 0 && !(await approve(pushes)))
      throw new UserError("not-approved", { message: "Not approved, so nothing was pushed." });

    // One backend that is still out of reach doesn't hold up the others.
    const failures: UserError[] = [];
    for (const { stack, rescued, text } of found)
      await pushState(session, stack, rescued, text).catch((error: unknown) =>
        failures.push(asRefusal(error)),
      );
    if (failures[0])
      throw new UserError(
        failures[0].code,
        failures.flatMap(({ problems }) => problems),
      );
    return pushes;
  });
}

async function pushState(
  session: Session,
  stack: LinkedStack,
  rescued: Rescued,
  text: string,
): Promise<void> {
  const state = parseState(stack.name, text);
  const stored = await storedState(session, stack);
  if (!isPushed(state, stored)) {
    if (stored.deployed && (stored.modified?.getTime() ?? 0) > rescued.at + CLOCK_SLACK) {
      const forget = commandFor(session.target, "forget-state", stack);
      const lacking = onlyIn(state, stored);
      throw new UserError("state-conflict", {
        message: `The state of ${stack.name} was written after ${rescued.file} was rescued, so that wasn't pushed over it.`,
        fix: `${lacking.length > 0 ? `Import or delete what only the file has (${lacking.join(", ")}), and run` : "Run"} ${forget}.`,
      });
    }
    // The failed run held the lock until it ended, so one that is older is its own.
    for (const held of await locksOn(stack))
      if (Date.parse(held.lock.since ?? "") <= rescued.at) await held.release();
    // A local state's serial isn't raised when the write fails early, and Terraform takes that for a conflict.
    const force = stateLocation(stack).type === "local" && stored.version === state.version;
    await storeState(session, stack, text, { force });
  }
  await notePushed(stack, rescued);
}

/** Reads the stored state. One that a full disk cut short is set aside, since Terraform pushes nothing over it. */
async function storedState({ io }: Session, stack: LinkedStack): Promise<State> {
  const text = await readStateText(stack, io);
  if (tryParseJson(text || "{}") !== undefined) return readState(stack, io);
  await setAside(stack, "damaged");
  return NO_STATE;
}
