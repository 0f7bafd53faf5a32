// An apply on top of a state that lacks what the last one did would make those resources again.
import { readFileSync } from "node:fs";
import { UserError } from "../../../support/errors";
import type { SynthesizedStack } from "../../terraform/manifest";
import { settleAll } from "../stacks/graph";
import { readReceipt, updateReceipt } from "./receipts";
import type { Session } from "../session";
import { parseState, readState, type State } from "./read";
import { commandFor } from "../target";
import type { LinkedStack } from "../stacks/upstream";
import { holdsTheSame, onlyIn } from "./compare";
import { addressOf } from "./address";
import { readRecords } from "./records";
import { findRescued, type Rescued, retire, SEALED } from "./rescued";
import { unseal } from "./sealed";

/** Returns a rescued state's text, decrypted if it is sealed. */
export async function textOf(stack: SynthesizedStack, { file }: Rescued): Promise<string> {
  const content = readFileSync(file);
  return file.endsWith(SEALED) ? unseal(file, content, (await readReceipt(stack))?.key) : content.toString();
}

/** Whether the stored state is the rescued one, or a later one that has all its resources. */
export function isPushed(rescued: State, stored: State): boolean {
  const isLater = stored.lineage === rescued.lineage && (stored.serial ?? 0) > (rescued.serial ?? Infinity);
  if (rescued.lineage === undefined && !rescued.deployed) return false;
  return holdsTheSame(rescued, stored) || (isLater && onlyIn(rescued, stored).length === 0);
}

/** A stack's rescued states on this machine that its backend lacks. Those that were pushed by hand are retired. */
export async function unpushedOf(session: Session, stack: LinkedStack): Promise<Rescued[]> {
  const unpushed: Rescued[] = [];
  // A backend that failed may have been swapped for another. But where a stage owns its bucket, the others are other stages'.
  const records = session.target.stateFolder ? [] : readRecords(stack).filter(({ separate }) => !separate);
  const former = records.map((record) => addressOf(stack, record));
  for (const rescued of findRescued(stack, session.stranded, former)) {
    const states = Promise.all([textOf(stack, rescued), readState(stack, { signal: session.io.signal })]);
    const isDone = await states
      .then(([text, stored]) => isPushed(parseState(stack.name, text), stored))
      .catch(() => false);
    if (!isDone) unpushed.push(rescued);
    else await notePushed(stack, rescued);
  }
  return unpushed;
}

export async function notePushed(stack: SynthesizedStack, rescued: Rescued): Promise<void> {
  const { applying } = (await readReceipt(stack)) ?? {};
  if (applying && Date.parse(applying) <= rescued.at) await updateReceipt(stack, { applying: undefined });
  retire(rescued, "pushed");
}

/** Throws if a rescued state on this machine has yet to be pushed. */
export async function refuseUnpushed(session: Session): Promise<void> {
  const problems = await settleAll(
    session.stacksAndUpstream.map(async (stack) =>
      (await unpushedOf(session, stack)).map(({ file }) => ({
        message: `An earlier run couldn't store the state of ${stack.name}, which is kept in ${file}.`,
        fix: `Store it with ${commandFor(session.target, "push-state")}.`,
      })),
    ),
  );
  if (problems.flat().length > 0) throw new UserError("state-unsaved", problems.flat());
}

/** Returns when an apply of the stack began that has yet to store its state, if one did. */
export async function unfinishedSince(session: Session, stack: LinkedStack): Promise<string | undefined> {
  return session.isDetached(stack) ? undefined : (await readReceipt(stack).catch(() => undefined))?.applying;
}

/** Throws if a receipt tells of an apply that never stored its state, as on another machine. */
export async function refuseUnfinished(session: Session): Promise<void> {
  const { target } = session;
  const problems = await settleAll(
    session.stacksAndUpstream.map(async (stack) => {
      const since = await unfinishedSince(session, stack);
      if (!since) return [];
      return {
        message: `The run that began to change ${stack.name} at ${since} hasn't stored its state.`,
        fix:
          `If it has ended, run ${commandFor(target, "push-state")} where it ran, or with the file that it left. ` +
          `If it left none, import what unlock lists, and run ${commandFor(target, "forget-state", stack)}.`,
      };
    }),
  );
  if (problems.flat().length > 0) throw new UserError("state-unsaved", problems.flat());
}
