import { UserError } from "../../../support/errors";
import type { Io } from "../../plan/events";
import { updateReceipt } from "./receipts";
import { Session } from "../session";
import { stacksOf, type Target } from "../target";
import { findMisplaced, type Misplaced } from "./misplaced";
import { addressOf, backendBlockOf, stateAddress } from "./address";
import { readRecords, writeRecords } from "./records";
import { findRescued, retire } from "./rescued";
import { dropStaleChecksum } from "./write";
import { unfinishedSince, unpushedOf } from "./unpushed";

export interface Forgotten {
  readonly stack: string;
  /** A state in another backend, one that is gone, a rescued one, or one that a run elsewhere never stored. */
  readonly kind: "former" | "lost" | "rescued" | "unstored";
  readonly address: string;
}

export interface ForgetOptions extends Io {
  /** Asked once, and only if there is something to forget. */
  readonly approve: (states: readonly Forgotten[]) => Promise<boolean>;
  /** Without it, every stack of the stage. */
  readonly stacks?: readonly string[];
}

/** Lets stacks go on with what their backends hold now. It deletes no state and no resource. */
export function forgetStates(
  target: Target,
  { approve, stacks: names, ...io }: ForgetOptions,
): Promise<Forgotten[]> {
  const chosen = stacksOf(target, names).map(({ name }) => name);
  return Session.with(target, "apply", io, async (session) => {
    const misplaced = (await findMisplaced(session)).filter(({ stack }) => chosen.includes(stack.name));
    const rescued = [];
    const unfinished = [];
    for (const stack of session.stacks.filter(({ name }) => chosen.includes(name))) {
      rescued.push(...(await unpushedOf(session, stack)).map((each) => ({ ...each, stack })));
      if (await unfinishedSince(session, stack)) unfinished.push(stack);
    }
    const elsewhere = unfinished.filter((stack) => findRescued(stack, session.stranded).length === 0);

    const states: Forgotten[] = [
      ...misplaced.flatMap(({ stack, former }): Forgotten[] =>
        former.length > 0
          ? former.map(({ address }) => ({ stack: stack.name, kind: "former", address }))
          : [{ stack: stack.name, kind: "lost", address: stateAddress(stack) }],
      ),
      ...rescued.map(({ stack, file }) => ({ stack: stack.name, kind: "rescued" as const, address: file })),
      ...elsewhere.map((stack) => ({
        stack: stack.name,
        kind: "unstored" as const,
        address: stateAddress(stack),
      })),
    ];
    if (states.length > 0 && !(await approve(states)))
      throw new UserError("not-approved", { message: "Not approved, so nothing was forgotten." });

    for (const each of misplaced) await forget(session, each);
    for (const each of rescued) retire(each, "forgotten");
    for (const stack of unfinished) await updateReceipt(stack, { applying: undefined });
    return states;
  });
}

async function forget(session: Session, { stack, state, former }: Misplaced): Promise<void> {
  if (!state.deployed && !session.isDetached(stack)) {
    await dropStaleChecksum(stack);
    await updateReceipt(stack, { deployed: false, lineage: undefined, movedTo: undefined });
  }
  const records = readRecords(stack);
  const others = [
    ...records.filter(({ separate }) => separate),
    ...former.map(({ backend }) => ({ ...backend, deployed: true })),
  ];
  const all = [...others, { ...backendBlockOf(stack), deployed: state.deployed }];
  const byAddress = new Map(all.map((each) => [addressOf(stack, each), each]));
  const separate = others.length > 0 || undefined;
  if (separate ?? records.length > 0)
    writeRecords(
      stack,
      [...byAddress.values()].map((each) => ({ ...each, separate })),
    );
}
