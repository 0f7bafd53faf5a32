// Chooses the new names within one stack.
import type { Problem } from "../../../support/errors";
import { referencesIn } from "../syntax/references";
import { addressOf, declaredBy, isInState, mentions, nameOf, scopeOf } from "./addresses";
import type { Configuration, TopBlock } from "./convert";
import { attributeOf, nestedBlocks } from "./items";
import { idsOf, isHashed, isReadable, nameFor } from "./rename-names";
import { endsOf, handWritten } from "./rename-pins";
import type { Names } from "./rename-references";

/** How cdktf starts the names of what it adds when one stack uses a value of another. */
export const CROSS_STACK_OUTPUT = "output.cross-stack-output-";
export const CROSS_STACK_INPUT = "data.terraform_remote_state.cross-stack-reference-input-";

export interface StackToRename {
  readonly name: string;
  /** The folder that holds `cdk.tf.json`, and any hand-written files. */
  readonly source: string;
  readonly configuration: Configuration;
  /** The names that the last export gave. A state may have them by now, so they stay. */
  readonly earlier?: Names;
}

export interface Choice {
  readonly names: Names;
  /** Earlier names that must lead back to the app's own, which is now moved, removed or named by hand. */
  readonly returns: Names;
  readonly warnings: readonly Problem[];
}

interface Declared extends TopBlock {
  readonly address: string;
}

/** Returns the ids that a block is named from. An output for another stack is named for the value that it holds. */
function idsFor(
  { address, block, construct }: Declared,
  names: Names,
  isFree: (name: string) => boolean,
): string[] {
  if (address.startsWith(CROSS_STACK_INPUT)) return idsOf(address.slice(CROSS_STACK_INPUT.length), []);
  if (!address.startsWith(CROSS_STACK_OUTPUT)) return idsOf(nameOf(address), construct);
  const [held] = referencesIn(attributeOf(block, "value")?.value.json);
  if (!held) return [address.slice(CROSS_STACK_OUTPUT.length)];
  const owner = idsOf(nameOf(names.get(held.address) ?? held.address), []).join("_");
  const steps = held.steps.join("_");
  const type = nameOf(scopeOf(held.address).slice(0, -1)).replace(/^[^_]*_/, "");
  return isFree(nameFor([owner, steps], () => true)) ? [owner, steps] : [owner, type, steps];
}

/** Returns why each address that must keep its name does. */
function pinsOf({ source, configuration }: StackToRename): Map<string, Problem> {
  const pins = new Map<string, Problem>();
  for (const [address, file] of handWritten(source))
    pins.set(address, {
      at: { file },
      message: `${address} keeps its name, since this file names it and is copied as it is.`,
    });
  for (const { block } of configuration.blocks.filter((each) => each.block.type === "moved")) {
    const [from = "", to = ""] = endsOf(block);
    // Terraform converts the object with the provider of the move's end, which must therefore be declared.
    if (scopeOf(from) !== scopeOf(to) && ![from, to].some((end) => end.startsWith("module.")))
      pins.set(to, {
        at: configuration.origins.get(attributeOf(block, "to")?.path ?? "")?.at,
        message: `${to} keeps its name, since it is moved here from another type.`,
      });
  }
  return pins;
}

/** Variables and a user's own outputs keep their names where the stack `isDeployed`: others rely on them. */
export function chooseNames(stack: StackToRename, isDeployed: boolean): Choice {
  const { blocks } = stack.configuration;
  const earlier: Names = stack.earlier ?? new Map();
  const declared = blocks.flatMap((top) => declaredBy(top.block).map((address) => ({ ...top, address })));
  const ofType = (...types: string[]): TopBlock["block"][] =>
    blocks.map(({ block }) => block).filter(({ type }) => types.includes(type));
  const own = new Set(declared.map(({ address }) => address));
  const former = new Set(mentions(ofType("moved", "removed")));
  const pins = pinsOf(stack);
  const given = new Set(earlier.values());
  // No new name is one that anything has or had, so moves form no swap and no cycle.
  const taken = new Set([
    ...[...own, ...former, ...pins.keys(), ...given],
    ...ofType("check").flatMap(nestedBlocks).map(addressOf),
  ]);

  const names = new Map<string, string>();
  for (const [from, to] of earlier) if (own.has(from) && !pins.has(from)) names.set(from, to);
  const kept = new Set(names.values());
  const wantsName = ({ address, construct }: Declared): boolean => {
    if (kept.has(address)) return true;
    if (!address.startsWith("output.")) return !isReadable(nameOf(address), construct);
    return address.startsWith(CROSS_STACK_OUTPUT) || (!isDeployed && isHashed(address));
  };
  // Outputs come last, since they are named for the rest. Of two that want one name, the outer construct gets it.
  const rank = ({ address, construct }: Declared): number =>
    address.startsWith("output.") ? Number.MAX_SAFE_INTEGER : construct.length;
  const waiting = declared
    .filter((each) => !names.has(each.address) && wantsName(each))
    .sort((a, b) => rank(a) - rank(b) || (a.address < b.address ? -1 : 1));

  for (const each of waiting.filter(({ address }) => !pins.has(address))) {
    const scope = scopeOf(each.address);
    const isFree = (name: string): boolean => !taken.has(scope + name);
    const to = scope + nameFor(idsFor(each, names, isFree), isFree);
    names.set(each.address, to);
    taken.add(to);
  }
  const returns = [...earlier].filter(
    ([from, to]) =>
      isInState(from) && !names.has(from) && !own.has(to) && (own.has(from) || former.has(from)),
  );
  return {
    names,
    returns: new Map(returns),
    warnings: waiting.flatMap(({ address }) => pins.get(address) ?? []),
  };
}
