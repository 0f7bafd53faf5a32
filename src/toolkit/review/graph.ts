import { type Change, isChange } from "../plan/model";
import { withoutKeys } from "../terraform/references";
import type { StackReview } from "./model";

/** The most instances that one reference is joined to. Two counted resources could otherwise need millions of edges. */
const MAX_INSTANCES = 20;

export function resourceGraph(resources: readonly Change[]): Pick<StackReview, "nodes" | "edges"> {
  const managed = resources.filter(({ mode }) => mode === "managed");
  const instances = new Map<string, string[]>();
  for (const { address } of managed) {
    const siblings = instances.get(withoutKeys(address)) ?? [];
    if (siblings.length < MAX_INSTANCES) instances.set(withoutKeys(address), [...siblings, address]);
  }
  return {
    nodes: managed.map((each) => ({
      address: each.address,
      type: each.type,
      action: each.action,
      changed: isChange(each),
    })),
    edges: managed.flatMap(({ address, references }) =>
      references.flatMap((reference) => instances.get(reference) ?? []).map((to) => ({ from: address, to })),
    ),
  };
}
