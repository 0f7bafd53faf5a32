// Decides which stacks to plan, when, and against which upstream outputs. A `Runner` does the planning itself.
import { hints } from "../../../support/hints";
import { series } from "../../../support/wording";
import { isChange } from "../../plan/model";
import { readChanges } from "../../terraform/changes";
import type { PlanJson } from "../../terraform/plan";
import { deployedInputsOf } from "./deployed-inputs";
import { walk } from "../stacks/graph";
import { type DeployedInputs, type Draft, reasonOf, type Scope } from "../scope";
import { NO_STATE, type State } from "../states/read";
import { fingerprint, UNCHANGED, unchangedStacks } from "./unchanged";
import type { LinkedStack, RemoteStateRef } from "../stacks/upstream";

/** What the planner asks of Terraform. */
export interface Runner {
  readonly init: (stack: LinkedStack) => Promise<unknown>;
  /** Returns the stack's state as it is now. */
  readonly state: (stack: LinkedStack) => Promise<State>;
  /** Plans a stack. Each remote-state data source named in `assumed` reads that plan's outputs in place of a state. */
  readonly plan: (stack: LinkedStack, assumed?: ReadonlyMap<string, PlanJson>) => Promise<PlanJson>;
}

type Outcome = Pick<Draft, "certainty" | "reason" | "shown">;

/** What the stacks of one run share while they are planned. */
interface Planning {
  readonly scope: Scope;
  readonly runner: Runner;
  /** Of each stack that is known to be planned. */
  readonly states: Map<string, Promise<State>>;
  /** Waits for these stacks. One that is left out has no draft. */
  readonly draftsOf: (names: readonly string[]) => Promise<Draft[]>;
}

/** Plans each stack as early as it can be. `onlyChanged` leaves out those that their last apply still covers. */
export async function planStacks(scope: Scope, runner: Runner, onlyChanged = false): Promise<Draft[]> {
  const unchanged = onlyChanged ? await unchangedStacks(scope) : new Set<string>();
  const states = new Map(
    scope.stacks.filter(({ name }) => !unchanged.has(name)).map((stack) => [stack.name, runner.state(stack)]),
  );
  // Each stack reports its own failure later. Until then it must not count as unhandled.
  void Promise.allSettled(states.values());

  const drafts = await walk<LinkedStack, Draft[]>(scope.stacks, async (stack, resultsOf) => {
    const draftsOf = async (names: readonly string[]): Promise<Draft[]> => (await resultsOf(names)).flat();
    // A stack must know which of its upstream are left out.
    await draftsOf(stack.dependencies.filter((name) => unchanged.has(name)));
    if (unchanged.has(stack.name)) {
      if (!(await readsChange(stack, draftsOf))) {
        scope.leaveOut(stack.name, UNCHANGED);
        return [];
      }
      states.set(stack.name, runner.state(stack));
    }
    return [await planStack(stack, { scope, runner, states, draftsOf })];
  });
  return drafts.flat();
}

/** Whether a value that the stack reads will change, or may. */
async function readsChange({ remoteStates }: LinkedStack, draftsOf: Planning["draftsOf"]): Promise<boolean> {
  for (const ref of remoteStates)
    for (const draft of await draftsOf(ref.from))
      if (draft.certainty === "blocked" || changesRead(ref, draft)) return true;
  return false;
}

async function planStack(stack: LinkedStack, planning: Planning): Promise<Draft> {
  const { name, dependencies } = stack;
  const { scope, runner, states } = planning;
  let draft: Draft;
  try {
    const state = await states.get(name);
    // Their versions are noted before this plan reads them, so that a write in between makes it stale.
    await Promise.allSettled(dependencies.flatMap((other) => states.get(other) ?? []));
    const borrowed = await deployedInputsOf(scope, stack);
    const outcome = await (scope.mode === "destroy"
      ? planDestruction(runner, stack, state)
      : (unmetNeeds(scope, stack, borrowed) ?? planChanges(stack, planning)));
    draft = { name, state: state?.version, borrowed, fingerprint: fingerprint(scope, stack), ...outcome };
  } catch (error) {
    draft = { name, certainty: "blocked", reason: reasonOf(error) };
  }
  scope.stopIfInterrupted();
  const count = readChanges(draft.shown ?? {}).resources.filter(isChange).length;
  scope.emit({ type: "stack-planned", stack: name, certainty: draft.certainty, changes: count });
  return draft;
}

/** Plans a stack's removal. That is always exact, since its upstream is destroyed after it. */
async function planDestruction(runner: Runner, stack: LinkedStack, state?: State): Promise<Outcome> {
  return { certainty: "exact", shown: state?.deployed ? await runner.plan(stack) : {} };
}

/** Blocks a stack that needs something which only a stack that was left out could bring. */
function unmetNeeds(scope: Scope, stack: LinkedStack, borrowed?: DeployedInputs): Outcome | undefined {
  const { leftOut, target } = scope;
  const lacks = borrowed?.lacks ?? [];
  if (lacks.length > 0)
    return { certainty: "blocked", reason: `${lacks.join(" ")} Apply that first, or the whole stage.` };
  if (!scope.isDetached(stack) || !leftOut.some(({ name }) => name === target.state?.name)) return undefined;
  const reason = `The state bucket doesn't exist yet. Run ${hints().command("bootstrap")} first, or apply the whole stage.`;
  return { certainty: "blocked", reason };
}

async function planChanges(
  stack: LinkedStack,
  { scope, runner, states, draftsOf }: Planning,
): Promise<Outcome> {
  await runner.init(stack);
  if (scope.bootstraps(stack)) return { certainty: "exact", shown: await runner.plan(stack) };

  // Most plans change nothing that another stack reads, so none waits to find that out.
  const isDetached = scope.isDetached(stack);
  const early = (await canRead(stack, states)) ? runner.plan(stack) : undefined;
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
  const changing = stack.remoteStates.filter((ref) =>
    ref.from.some((name) => changesRead(ref, draftOf(name))),
  );
  const promised = stack.remoteStates.filter(
    (ref) => ref.isCertain && (changing.includes(ref) || isDetached),
  );
  const assumed = new Map(promised.map(({ source, from: [name = ""] }) => [source, planOf(name)]));
  const shown = await (assumed.size > 0 ? runner.plan(stack, assumed) : (early ?? runner.plan(stack)));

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
  for (const { from, isCertain, outputs = [] } of stack.remoteStates) {
    // A stack that was left out has been checked.
    if (!isCertain || !states.has(from[0] ?? "")) continue;
    const state = await states.get(from[0] ?? "")?.catch(() => undefined);
    if (!state?.deployed || !outputs.every((name) => name in state.outputs)) return false;
  }
  return true;
}

/** Whether applying a draft changes what another stack reads from it. */
export function changesRead(
  { outputs }: RemoteStateRef,
  { state, shown = {} }: Partial<Draft> = {},
): boolean {
  const changed = Object.entries(shown.output_changes ?? {}).filter(
    ([, { actions }]) => actions[0] !== "no-op",
  );
  // Terraform can't read a state that has yet to be written, even for a stack that uses none of its outputs.
  if (state === NO_STATE.version) return changed.length > 0 || (shown.resource_changes ?? []).length > 0;
  return changed.some(([name]) => outputs?.includes(name) ?? true);
}
