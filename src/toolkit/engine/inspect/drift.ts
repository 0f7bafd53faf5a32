import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { asRefusal, UserError } from "../../../support/errors";
import { interrupted } from "../../../support/signals";
import type { Io } from "../../plan/events";
import type { SynthesizedStack } from "../../terraform/manifest";
import { plan } from "../../terraform/plan";
import type { Variables } from "../../terraform/variables";
import { requireTerraform } from "../../terraform/version";
import { stacksOf, type Target, variablesOf } from "../target";
import { withWorkspace } from "../workspace";
import { outsideChanges, type ResourceDrift } from "./outside";
import type { Instance } from "../states/read";
import { requireState } from "../states/lost";

export interface StackDrift {
  readonly name: string;
  /** Nothing is known of a stack that is `unchecked`. */
  readonly result: "clean" | "drifted" | "not-deployed" | "unchecked";
  /** Why it is unchecked. */
  readonly reason?: string;
  readonly resources: readonly ResourceDrift[];
}

export interface StageDrift {
  readonly stage: string;
  readonly stacks: readonly StackDrift[];
}

/** Compares each stack's state with what exists. It takes no lock and writes nothing. */
export async function drift(target: Target, io: Io = {}): Promise<StageDrift> {
  await requireTerraform();
  const states = await Promise.all(
    stacksOf(target).map(async (stack) => ({
      stack,
      state: await requireState(target, stack, io).catch(asRefusal),
    })),
  );
  // What keeps every state from being read, such as missing credentials, is told once and with its fix.
  const [first, ...rest] = states.map(({ state }) => (state instanceof UserError ? state : undefined));
  const fix = first?.problems[0]?.fix;
  if (first && fix && rest.every((error) => error?.problems[0]?.fix === fix)) throw first;
  const instances = states.flatMap(({ state }) => (state instanceof UserError ? [] : state.instances));
  const inTurn = pLimit(Math.max(4, availableParallelism()));

  const stacks = await Promise.all(
    states.map(async ({ stack, state }): Promise<StackDrift> => {
      const { name } = stack;
      if (!(state instanceof UserError) && !state.deployed)
        return { name, result: "not-deployed", resources: [] };
      const found =
        state instanceof UserError
          ? state
          : await inTurn(() => check(stack, variablesOf(target, stack), instances, io).catch(asRefusal));
      if (found instanceof UserError) {
        io.onEvent?.({ type: "stack-planned", stack: name, certainty: "blocked", changes: 0 });
        const reason = found.problems.map(({ message }) => message).join("\n");
        return { name, result: "unchecked", reason, resources: [] };
      }
      io.onEvent?.({ type: "stack-planned", stack: name, certainty: "exact", changes: found.length });
      return { name, result: found.length > 0 ? "drifted" : "clean", resources: found };
    }),
  );
  if (io.signal?.aborted) throw interrupted();
  return { stage: target.stage, stacks };
}

function check(
  stack: SynthesizedStack,
  variables: Variables,
  instances: readonly Instance[],
  io: Io,
): Promise<ResourceDrift[]> {
  return withWorkspace(stack, io, async ({ run, configuration }) => {
    io.onEvent?.({ type: "stack-phase", stack: stack.name, phase: "plan" });
    const shown = await plan(run, variables, "-refresh-only");
    return outsideChanges(shown, { instances, resources: configuration.resource });
  });
}
