// An empty state looks the same as a stack that was never deployed. Only its receipt tells them apart.
import { type Problem, UserError } from "../../../support/errors";
import type { Io } from "../../plan/events";
import type { SynthesizedStack } from "../../terraform/manifest";
import { readReceipt, type Receipt } from "./receipts";
import { NO_STATE, readState, type State } from "./read";
import { commandFor, type Target } from "../target";
import { stateAddress } from "./address";

/** Whether a state lacks what was deployed. A stack that was destroyed keeps its state, with nothing in it. */
export function isLost(state: State, { deployed = false, lineage = state.lineage }: Receipt = {}): boolean {
  return deployed && !state.deployed && (state.version === NO_STATE.version || state.lineage !== lineage);
}

/** Returns the receipt of a stack whose state is lost, and nothing for any other. */
export async function lossOf(stack: SynthesizedStack, state: State): Promise<Receipt | undefined> {
  const receipt = state.deployed ? undefined : await readReceipt(stack).catch(() => undefined);
  return isLost(state, receipt) ? receipt : undefined;
}

/** Returns a stack's state. It throws if that is lost. */
export async function requireState(target: Target, stack: SynthesizedStack, io: Io): Promise<State> {
  const state = await readState(stack, io);
  const loss = await lossOf(stack, state);
  if (loss) throw new UserError("state-misplaced", lossProblem(target, stack, loss.movedTo));
  return state;
}

export function lossProblem(target: Target, stack: SynthesizedStack, movedTo?: string): Problem {
  const address = stateAddress(stack);
  const forget = commandFor(target, "forget-state", stack);
  return movedTo
    ? {
        message: `The state of ${stack.name} was moved from ${address} to ${movedTo}.`,
        fix: `Give the stack that backend. To deploy it a second time, run ${forget}.`,
      }
    : {
        message: `${stack.name} was deployed, but its state ${address} is empty or missing.`,
        fix: `Restore it, as docs/state.md shows. If its resources are gone too, run ${forget}.`,
      };
}
