import { UserError } from "../../support/errors";
import { hints } from "../../support/hints";
import { readManifest, type SynthesizedStack } from "../terraform/manifest";
import type { Finding, StackPlan } from "../plan/model";
import { suggest } from "../../support/suggest";
import { NO_VARIABLES, refuseUndeclared, type Variables, variablesFor } from "../terraform/variables";
import { readConfiguration } from "./stacks/configuration";
import { inDependencyOrder } from "./stacks/graph";
import { stacksOfStage, stagesWithState, STATE_PREFIX } from "./stacks/stages";
import type { BackendBlock } from "./states/address";

/** The stage of an app that has no state stack, when none is named. */
const NO_STAGE = "all";

/** Who accounts for the states beside the state stack's. Any other state there must be empty. */
export interface StateFolder {
  readonly stacks: readonly SynthesizedStack[];
  /** The states that are meant to outlive their stacks, by file name without `.tfstate`. */
  readonly abandoned: readonly string[];
  /** Returns a clause that tells the user how to add a name to `abandoned`. */
  readonly howToAbandon: (name: string) => string;
  /** Returns the whole fix for a state that has lost its stack, where there is a better one than the usual. */
  readonly howToKeep?: (name: string) => string | undefined;
  /** Returns the backends in which this same stage may have kept a stack's state. */
  readonly formerBackends?: (stack: SynthesizedStack) => readonly BackendBlock[];
}

/** The stacks that an operation works on. */
export interface Target {
  readonly stage: string;
  /** In dependency order, the state stack first. */
  readonly stacks: readonly SynthesizedStack[];
  /** The stage's other stacks, which `narrow` took out of `stacks`. They are read, and never changed. */
  readonly leftOut?: readonly { readonly stack: SynthesizedStack; readonly reason: string }[];
  /** Set when the states' folder belongs to this stage alone, so that a state in another is another stage's. */
  readonly stateFolder?: StateFolder;
  /** The stack that creates the others' S3 backend. It is never destroyed. */
  readonly state?: SynthesizedStack;
  /** The names of those of `stacks` that the stage only depends on. They are never destroyed. */
  readonly shared?: readonly string[];
  /** Other stacks that depend on `stacks`, which aren't destroyed while one of these is deployed. */
  readonly dependants?: readonly SynthesizedStack[];
  readonly variables?: Variables;
  /** `isWhole` is false when stacks were left out. */
  readonly validate?: (stacks: readonly StackPlan[], isWhole: boolean) => Promise<Finding[]>;
}

/** Returns the stages that have a state stack. */
export function stagesIn(outdir: string): string[] {
  return stagesWithState(readManifest(outdir).map(({ name }) => name));
}

/** Selects a stage's own stacks and what those depend on. With no stage, every stack. */
export function selectTarget(
  outdir: string,
  stage?: string,
  { origin, isolation }: Pick<SynthesizedStack, "origin" | "isolation"> = {},
): Target {
  const all = inDependencyOrder(readManifest(outdir, origin).map((stack) => ({ ...stack, isolation })));
  const states = all.filter(({ name }) => name.startsWith(STATE_PREFIX));
  const names = all.map(({ name }) => name);
  const stages = stagesWithState(names);

  if (stage === undefined) {
    if (states.length > 1) {
      throw new UserError("invalid-argument", {
        message: "The app has several stages, each with its own state.",
        fix: `Choose one with ${hints().option("stage")}: ${stages.join(", ")}.`,
      });
    }
    return { stage: stages[0] ?? NO_STAGE, stacks: stateFirst(all, states[0]), state: states[0] };
  }

  const state = states.find(({ name }) => name === STATE_PREFIX + stage);
  const own = stacksOfStage(names, stage);
  const needed = new Set(own);
  for (const { name, dependencies } of all.toReversed())
    if (needed.has(name)) dependencies.forEach((dependency) => needed.add(dependency));
  return {
    stage,
    stacks: stateFirst(
      all.filter(({ name }) => needed.has(name)),
      state,
    ),
    state,
    shared: [...needed].filter((name) => !own.includes(name)),
    dependants: all.filter(
      ({ name, dependencies }) =>
        !own.includes(name) && dependencies.some((each) => own.includes(each) && each !== state?.name),
    ),
  };
}

/** Returns the target's stacks and those that were left out. */
export const wholeStage = ({ stacks, leftOut = [] }: Target): SynthesizedStack[] => [
  ...stacks,
  ...leftOut.map(({ stack }) => stack),
];

/** Returns the command that runs an operation on the target's stage, or on one stack of it. */
export function commandFor({ stage }: Target, operation: string, stack?: SynthesizedStack): string {
  return hints().command(operation, { stage: stage === NO_STAGE ? undefined : stage, stack: stack?.name });
}

/** Returns the target's stacks with its state stack first, or those of them that are named. */
export function stacksOf(
  { state, stacks, leftOut = [] }: Target,
  names: readonly string[] = [],
): SynthesizedStack[] {
  const first = state && !leftOut.some(({ stack }) => stack.name === state.name) ? [state] : [];
  const all = [...first, ...stacks.filter(({ name }) => name !== state?.name)];
  const choices = all.map(({ name }) => name);
  const stray = names.find((name) => !choices.includes(name));
  if (stray !== undefined)
    throw new UserError("not-found", {
      message: `There is no stack ${JSON.stringify(stray)}.`,
      fix: suggest(stray, choices),
    });
  return all.filter(({ name }) => names.length === 0 || names.includes(name));
}

function stateFirst(stacks: readonly SynthesizedStack[], state?: SynthesizedStack): SynthesizedStack[] {
  return inDependencyOrder(state ? [state, ...stacks.filter((stack) => stack !== state)] : stacks);
}

/** Returns the names of a stack's variables. */
export const declaredBy = (stack: SynthesizedStack): string[] =>
  Object.keys(readConfiguration(stack).variable ?? {});

export function withVariables(target: Target, variables: Variables): Target {
  refuseUndeclared(variables, target.stacks.flatMap(declaredBy));
  return { ...target, variables };
}

/** Returns the variables that one stack is planned with. */
export function variablesOf({ variables = NO_VARIABLES }: Target, stack: SynthesizedStack): Variables {
  return variablesFor(declaredBy(stack), variables);
}
