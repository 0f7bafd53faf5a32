import { resolve } from "node:path";
import type * as z from "zod";
import type { Position } from "../../../support/errors";
import type { PolicyFile, Policy as ToolkitPolicy } from "../../../toolkit/policy/model";
import type { policy } from "../schema/policy";
import { splitList } from "../schema/values";
import { folderOf, keyPosition, nearest, type Path, type Tree } from "../yaml/tree";

/** A stage's policy, with what a blueprint locks. */
export interface Policy extends ToolkitPolicy {
  readonly locked: readonly { readonly name: string; readonly at: Position }[];
}

/** A comma in JSON separates no items. */
const itemsOf = (value: string | string[]): string[] =>
  typeof value === "string" && !value.includes('"') ? splitList(value) : [value].flat();

/** Returns the policy with each entry's place in the site file, since some mistakes show only against the stacks. */
export function placePolicy({ rego, ...written }: z.output<typeof policy>, stage: Tree): Policy {
  const node = (...path: Path): Tree => nearest(stage, ["policy", ...path]);
  const file = (path: string, { at }: Tree): PolicyFile => ({ path: resolve(folderOf(at), path), at });
  return {
    ...written,
    set: written.set.map((setter, index) => ({
      ...setter,
      items: itemsOf(setter.value),
      at: node("set", index).at,
    })),
    waivers: written.waivers.map((waiver, index) => ({ ...waiver, at: node("waivers", index, "rule").at })),
    rules: Object.entries(written.rules).map(([rule, level]) => ({
      rule,
      level,
      at: keyPosition(node("rules", rule)),
    })),
    plugins: written.plugins.map((path, index) => file(path, node("plugins", index))),
    locked: written.locked.map((name, index) => ({ name, at: node("locked", index).at })),
    ...(rego !== undefined && { rego: file(rego, node("rego")) }),
  };
}
