import { isChange } from "../plan/model";
import { series } from "../../support/wording";
import { readChanges } from "../terraform/changes";
import { plan, type PlanJson } from "../terraform/plan";
import { planBootstrap } from "./bootstrap";
import { borrowedBy } from "./deployed";
import { walk } from "./graph";
import { assumeOutputs, withoutStandIn } from "./preview";
import { type DeployedInputs, type Draft, reasonOf, type Session } from "./session";
import { NO_STATE, type State } from "./state";
import { fingerprint, UNCHANGED, unchangedStacks } from "./unchanged";
import type { LinkedStack, RemoteStateRef } from "./upstream";
import { variablesOf } from "./variables";

type Outcome = Pick<Draft, "certainty" | "reason" | "shown">;

/** What the stacks of one run share while they are planned. */
interface Planning {
  /** Of each stack that is known to be planned. */
  readonly states: Map<string, Promise<State>>;
  /** Waits for these stacks. One that is left out has no draft. */
  readonly draftsOf: (names: readonly string[]) => Promise<Draft[]>;
}

/** Plans each stack as early as it can be. `onlyChanged` leaves out those that their last apply still covers. */
export async function planStacks(session: Session, onlyChanged = false): Promise<Draft[]> {
  const unchanged = onlyChanged ? await unchangedStacks(session) : new Set<string>();
  const states = new Map(
    session.stacks
      .filter(({ name }) => !unchanged.has(name))
      .map((stack) => [stack.name, session.state(stack)]),
  );
  // Each failure is heard by its own stack, which may still be waiting.
  void Promise.allSettled(states.values());

  const drafts = await walk<LinkedStack, Draft[]>(session.stacks, async (stack, resultsOf) => {
    const draftsOf = async (names: readonly string[]): Promise<Draft[]> => (await resultsOf(names)).flat();
    // A stack must know which of its upstream are left out.
    await draftsOf(stack.dependencies.filter((name) => unchanged.has(name)));
    if (unchanged.has(stack.name)) {
      if (!(await isReached(stack, draftsOf))) {
        session.leaveOut(stack.name, UNCHANGED);
        return [];
      }
      states.set(stack.name, session.state(stack));
    }
    return [await planStack(session, stack, { states, draftsOf })];
  });
  return drafts.flat();
}

/** Whether a value that the stack reads will change, or may. */
async function isReached({ readings }: LinkedStack, draftsOf: Planning["draftsOf"]): Promise<boolean> {
  for (const reading of readings)
    for (const draft of await draftsOf(reading.from))
      if (draft.certainty === "blocked" || changes(reading, draft)) return true;
  return false;
}

async function planStack(session: Session, stack: LinkedStack, planning: Planning): Promise<Draft> {
  const { name, dependencies } = stack;
  let draft: Draft;
  try {
    const state = await planning.states.get(name);
    // Their versions are noted before this plan reads them, so that a write in between makes it stale.
    await Promise.allSettled(dependencies.flatMap((other) => planning.states.get(other) ?? []));
    const borrowed = await borrowedBy(session, stack);
    const outcome = await (session.mode === "destroy"
      ? planDestruction(session, stack, state)
      : (unmetNeeds(session, stack, borrowed) ?? planChanges(session, stack, planning)));
    draft = { name, state: state?.version, borrowed, fingerprint: fingerprint(session, stack), ...outcome };
  } catch (error) {
    draft = { name, certainty: "blocked", reason: reasonOf(error) };
  }
  session.stopIfInterrupted();
  const count = readChanges(draft.shown ?? {}).resources.filter(isChange).length;
  session.emit({ type: "stack-planned", stack: name, certainty: draft.certainty, changes: count });
  return draft;
}

export async function runPlan(session: Session, stack: LinkedStack): Promise<PlanJson> {
  const { run } = await session.workspace(stack);
  return session.limit(() => {
    session.emit({ type: "stack-phase", stack: stack.name, phase: "plan" });
    return plan(run, { destroy: session.mode === "destroy", variables: variablesOf(session.target, stack) });
  });
}

/** Upstream stacks go last, so each plan sees the values that its apply will. */
async function planDestruction(session: Session, stack: LinkedStack, state?: State): Promise<Outcome> {
  return { certainty: "exact", shown: state?.deployed ? await runPlan(session, stack) : {} };
}

/** Blocks a stack that needs something which only a stack that was left out could bring. */
function unmetNeeds(session: Session, stack: LinkedStack, borrowed?: DeployedInputs): Outcome | undefined {
  const { leftOut, target } = session;
  const lacks = borrowed?.lacks ?? [];
  if (lacks.length > 0)
    return { certainty: "blocked", reason: `${lacks.join(" ")} Apply that first, or the whole stage.` };
  if (!session.isDetached(stack) || !leftOut.some(({ name }) => name === target.state?.name))
    return undefined;
  const reason =
    "The state bucket doesn't exist yet. Run mirrorform bootstrap first, or apply the whole stage.";
  return { certainty: "blocked", reason };
}

async function planChanges(
  session: Session,
  stack: LinkedStack,
  { states, draftsOf }: Planning,
): Promise<Outcome> {
  const workspace = await session.workspace(stack);
  const backend = session.bootstraps(stack);
  if (backend) {
    session.emit({ type: "stack-phase", stack: stack.name, phase: "plan" });
    return {
      certainty: "exact",
      shown: await planBootstrap(workspace.run, backend, variablesOf(session.target, stack)),
    };
  }

  // Most plans change nothing that another stack reads, so none waits to find that out.
  const isDetached = session.isDetached(stack);
  const early = (await canRead(stack, states)) ? runPlan(session, stack) : undefined;
  await Promise.allSettled([early]);

  const upstream = await draftsOf(stack.dependencies);
  const blocked = upstream.filter(({ certainty }) => certainty === "blocked").map(({ name }) => name);
  if (blocked.length > 0)
    return {
      certainty: "blocked",
      reason: `It depends on ${series(blocked)}, which can't be planned.`,
    };

  const draftOf = (name: string): Draft | undefined => upstream.find((draft) => draft.name === name);
  const planOf = (name: string): PlanJson => draftOf(name)?.shown ?? {};
  const changing = stack.readings.filter((reading) =>
    reading.from.some((name) => changes(reading, draftOf(name))),
  );
  const promised = stack.readings.filter(
    (reading) => reading.isCertain && (changing.includes(reading) || isDetached),
  );
  let shown: PlanJson;
  if (promised.length > 0) {
    assumeOutputs(
      workspace,
      new Map(promised.map(({ source, from: [name = ""] }) => [source, planOf(name)])),
    );
    shown = withoutStandIn(await runPlan(session, stack));
  } else shown = await (early ?? runPlan(session, stack));

  const awaited = [...new Set(changing.flatMap(({ from }) => from))].sort();
  const reasons = [
    awaited.length > 0 && `It reads values that ${series(awaited)} will change.`,
    isDetached && "The state bucket doesn't exist yet.",
  ].filter(Boolean);
  return reasons.length > 0
    ? { certainty: "preview", reason: reasons.join(" "), shown }
    : { certainty: "exact", shown };
}

/** Whether the upstream states hold all that the stack reads. If not, a plan against them could only fail. */
async function canRead(stack: LinkedStack, states: ReadonlyMap<string, Promise<State>>): Promise<boolean> {
  for (const { from, isCertain, outputs = [] } of stack.readings) {
    // A stack that was left out has been checked.
    if (!isCertain || !states.has(from[0] ?? "")) continue;
    const state = await states.get(from[0] ?? "")?.catch(() => undefined);
    if (!state?.deployed || !outputs.every((name) => name in state.outputs)) return false;
  }
  return true;
}

/** Whether applying a draft changes what another stack reads from it. */
export function changes({ outputs }: RemoteStateRef, { state, shown = {} }: Partial<Draft> = {}): boolean {
  const changed = Object.entries(shown.output_changes ?? {}).filter(
    ([, { actions }]) => actions[0] !== "no-op",
  );
  // Terraform can't read a state that has yet to be written, even for a stack that uses none of its outputs.
  if (state === NO_STATE.version) return changed.length > 0 || (shown.resource_changes ?? []).length > 0;
  return changed.some(([name]) => outputs?.includes(name) ?? true);
}
