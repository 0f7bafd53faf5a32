import type { Problem } from "../../../support/errors";
import type { Block, Item } from "../print";
import { referencesIn } from "../syntax/references";
import { addressOf, isInState, nameOf } from "./addresses";
import type { Configuration, TopBlock } from "./convert";
import {
  type Choice,
  chooseNames,
  CROSS_STACK_INPUT,
  CROSS_STACK_OUTPUT,
  type StackToRename,
} from "./rename-choice";
import { type Names, withNames } from "./rename-references";
import { argumentsIn } from "./rewrite";

export type { Names, StackToRename };

export interface RenamedStack {
  readonly configuration: Configuration;
  /** What has a new name, the outputs that it reads from other stacks included. */
  readonly names: Names;
  /** What to give as `earlier` the next time. */
  readonly remembered: Names;
  readonly warnings: readonly Problem[];
}

export interface RenameOptions {
  /**
   * Whether states and other stacks may know the old names. Then `moved` blocks lead from them, and outputs stay under
   * them as well. Without, the old names are gone, and a user's hashed outputs are renamed too.
   */
  readonly moved: boolean;
}

const FORMER_OUTPUT: Item = { kind: "comment", text: "For the stacks that still read it by this name." };

function move(from: string, to: string): TopBlock {
  const body = Object.entries({ from, to }).map(([name, json]): Item => ({
    kind: "attribute",
    name,
    value: { kind: "bare", json },
    path: `moved.${name}`,
  }));
  return { block: { kind: "block", type: "moved", labels: [], body }, construct: [] };
}

/** Returns what keeps a deployed stack working under its new names. All of it goes in `moved.tf`. */
function bridges({ blocks }: Configuration, { names, returns }: Choice, allNames: Names): TopBlock[] {
  // What bears the name that an earlier export gave to another is new, so there is nothing of it to move.
  const given = new Set(names.values());
  const moving = [...names].filter(([from]) => !given.has(from));
  const formerOutputs = blocks
    .map(({ block }) => block)
    .filter((block) => addressOf(block).startsWith(CROSS_STACK_OUTPUT) && names.has(addressOf(block)))
    .map((block): Block => ({ ...block, body: [FORMER_OUTPUT, ...withNames(block, allNames).body] }));
  return [
    ...[...returns].map(([own, earlier]) => move(earlier, own)),
    ...moving
      .filter(([from]) => isInState(from))
      .sort(([, a], [, b]) => (a < b ? -1 : 1))
      .map(([from, to]) => move(from, to)),
    ...formerOutputs.map((block) => ({ block, construct: [], file: "moved" })),
  ];
}

/** Returns the new names of the outputs that a stack reads through cdktf's remote states. */
function inputsOf({ blocks }: Configuration, choices: ReadonlyMap<string, Choice>): [string, string][] {
  return blocks
    .flatMap(({ block }) => argumentsIn(block))
    .flatMap(([{ value }]) => (value.kind === "expression" ? referencesIn(value.json) : []))
    .flatMap(({ address, steps: [field, output] }): [string, string][] => {
      if (!address.startsWith(CROSS_STACK_INPUT) || field !== "outputs") return [];
      const to = choices.get(address.slice(CROSS_STACK_INPUT.length))?.names.get(`output.${output}`);
      return to ? [[`${address}.outputs.${output}`, `${address}.outputs.${nameOf(to)}`]] : [];
    });
}

/**
 * Gives the blocks of these stacks short snake_case names, and returns the stacks in the same order. A stack reads
 * another's outputs by their new names only if that one is among them. The configurations given stay as they are.
 */
export function renameStacks(stacks: readonly StackToRename[], { moved }: RenameOptions): RenamedStack[] {
  const chosen = stacks.map((stack) => ({ ...stack, choice: chooseNames(stack, moved) }));
  // cdktf drops these characters from the name of a remote state.
  const choices = new Map(chosen.map(({ name, choice }) => [name.replace(/[^\w-]/g, ""), choice]));
  return chosen.map(({ configuration, choice }) => {
    const names = new Map([...choice.names, ...inputsOf(configuration, choices)]);
    const blocks = [
      ...configuration.blocks.map((top) => ({ ...top, block: withNames(top.block, names) })),
      ...(moved ? bridges(configuration, choice, names) : []),
    ];
    return {
      configuration: { ...configuration, blocks },
      names,
      remembered: new Map([...choice.returns, ...choice.names]),
      warnings: choice.warnings,
    };
  });
}
