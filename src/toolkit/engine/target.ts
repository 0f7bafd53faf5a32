import { UserError } from "../../support/errors";
import { readManifest, type SynthesizedStack } from "../terraform/manifest";
import type { Finding, StackPlan } from "../plan/model";
import { suggest } from "../../support/suggest";
import type { Variables } from "../terraform/variables";
import { inDependencyOrder } from "./graph";

const STATE = "state-";

/** The stacks that an operation works on. */
export interface Target {
  readonly stage: string;
  /** In dependency order, the state stack first. */
  readonly stacks: readonly SynthesizedStack[];
  /** The stage's other stacks, which `narrow` took out of `stacks`. They are read, and never changed. */
  readonly leftOut?: readonly { readonly stack: SynthesizedStack; readonly reason: string }[];
  /**
   * Set when every state in the folder of the state stack's is this stage's. Each must then be empty, belong to
   * one of these `stacks`, or be `abandoned`, by its file name without `.tfstate`.
   */
  readonly stateFolder?: {
    readonly stacks: readonly SynthesizedStack[];
    readonly abandoned: readonly string[];
  };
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

/** The stages that have a state stack. */
export function stagesIn(outdir: string): string[] {
  return readManifest(outdir).flatMap(({ name }) => (name.startsWith(STATE) ? name.slice(STATE.length) : []));
}

/** `<stage>-*` or `<stage>`, what those depend on, and `state-<stage>`. With no stage, every stack. */
export function selectTarget(outdir: string, stage?: string, origin?: string): Target {
  const all = inDependencyOrder(readManifest(outdir, origin));
  const states = all.filter(({ name }) => name.startsWith(STATE));
  const stages = states.map(({ name }) => name.slice(STATE.length));

  if (stage === undefined) {
    if (states.length > 1) {
      throw new UserError({
        message: "the app has several stages, each with its own state.",
        fix: `Choose one with --stage: ${stages.join(", ")}.`,
      });
    }
    return { stage: stages[0] ?? "all", stacks: stateFirst(all, states[0]), state: states[0] };
  }

  const isOf = (name: string, owner: string): boolean => name === owner || name.startsWith(`${owner}-`);
  // `dev-eu-network` is no part of `dev` when `dev-eu` is a stage too.
  const longer = stages.filter((other) => other.startsWith(`${stage}-`));
  const state = states.find(({ name }) => name === STATE + stage);
  const own = all
    .map(({ name }) => name)
    .filter(
      (name) => name === state?.name || (isOf(name, stage) && !longer.some((other) => isOf(name, other))),
    );
  if (own.length === 0) {
    const prefixes = all
      .filter((stack) => !states.includes(stack))
      .map(({ name }) => name.replace(/-.*/, ""));
    throw new UserError({
      message: `no stack is named "${stage}" or "${stage}-*".`,
      fix: suggest(stage, [...new Set([...stages, ...prefixes])]),
    });
  }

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

/** The target's stacks with its state stack first, or those of them that are named. */
export function stacksOf(
  { state, stacks, leftOut = [] }: Target,
  names: readonly string[] = [],
): SynthesizedStack[] {
  const first = state && !leftOut.some(({ stack }) => stack.name === state.name) ? [state] : [];
  const all = [...first, ...stacks.filter(({ name }) => name !== state?.name)];
  const choices = all.map(({ name }) => name);
  const stray = names.find((name) => !choices.includes(name));
  if (stray !== undefined)
    throw new UserError({
      message: `there is no stack ${JSON.stringify(stray)}.`,
      fix: suggest(stray, choices),
    });
  return all.filter(({ name }) => names.length === 0 || names.includes(name));
}

function stateFirst(stacks: readonly SynthesizedStack[], state?: SynthesizedStack): SynthesizedStack[] {
  return inDependencyOrder(state ? [state, ...stacks.filter((stack) => stack !== state)] : stacks);
}
