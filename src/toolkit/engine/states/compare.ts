import { isDeepStrictEqual } from "node:util";
import type { SynthesizedStack } from "../../terraform/manifest";
import { readConfiguration } from "../stacks/configuration";
import type { Instance, State } from "./read";

const identityOf = ({ address, attributes }: Instance): string => JSON.stringify([address, attributes.id]);

/** Returns the addresses of the objects that `state` records and `other` doesn't. */
export function onlyIn(state: State, other: State): string[] {
  const known = new Set(other.instances.map(identityOf));
  return state.instances.filter((each) => !known.has(identityOf(each))).map(({ address }) => address);
}

/** Whether two states have the same contents. One that is pushed into an empty backend may get a new lineage. */
export function holdsTheSame(a: State, b: State): boolean {
  return isDeepStrictEqual([a.instances, a.outputs], [b.instances, b.outputs]);
}

/** Whether `state` is `earlier`, or has gone on from it. */
export function continues(state: State, earlier: State): boolean {
  if (holdsTheSame(state, earlier)) return true;
  if (state.lineage === earlier.lineage) return (state.serial ?? 0) >= (earlier.serial ?? 0);
  return onlyIn(earlier, state).length < earlier.instances.length;
}

/** Whether a stack declares most of the resources and modules that a state holds. */
export function declaresMostOf(stack: SynthesizedStack, { instances }: State): boolean {
  const { resource = {}, module } = readConfiguration(stack);
  const blocks = [...new Set(instances.map(({ address }) => address.split(/[.[ ]/, 2).join(".")))];
  const declared = blocks
    .map((block) => block.split("."))
    .filter(([type = "", name = ""]) => (type === "module" ? module : resource[type])?.[name]);
  return declared.length * 2 > blocks.length;
}
