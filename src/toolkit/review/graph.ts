import { groupBy } from "../../support/lists";
import { type Change, isChange } from "../plan/model";
import { withoutKeys } from "../terraform/references";
import type { StackReview } from "./model";

/** The most instances that one reference is joined to. Two counted resources could otherwise need millions of edges. */
const MAX_INSTANCES = 20;

export function resourceGraph(resources: readonly Change[]): Pick<StackReview, "nodes" | "edges"> {
  const managed = resources.filter(({ mode }) => mode === "managed");
  const instances = groupBy(managed, ({ address }) => withoutKeys(address));
  return {
    nodes: managed.map((each) => ({
      address: each.address,
      type: each.type,
      action: each.action,
      changed: isChange(each),
    })),
    edges: managed.flatMap(({ address, references }) =>
      references
        .flatMap((reference) => instances.get(reference)?.slice(0, MAX_INSTANCES) ?? [])
        .map((to) => ({ from: address, to: to.address })),
    ),
  };
}
