import { resolve } from "node:path";
import type * as z from "zod";
import type { Position } from "../../support/errors";
import type { policy } from "./schema/policy";
import { folderOf, keyPosition, nearest, type Path, type Tree } from "./tree";

type Written = z.output<typeof policy>;
type Placed<T> = Readonly<T> & { readonly at: Position };

export type Setter = Placed<Written["set"][number]>;
export type Waiver = Placed<Written["waivers"][number]>;
/** `path` is absolute. */
export type PolicyFile = Placed<{ path: string }>;

/** Plain data. What can be judged only against the stacks or the plugins keeps its place in the site file. */
export interface Policy extends Readonly<
  Omit<Written, "set" | "waivers" | "rules" | "plugins" | "rego" | "locked">
> {
  readonly set: readonly Setter[];
  readonly waivers: readonly Waiver[];
  readonly rules: readonly Placed<{ rule: string; level: Written["rules"][string] }>[];
  readonly plugins: readonly PolicyFile[];
  readonly rego?: PolicyFile;
  readonly locked: readonly Placed<{ name: string }>[];
}

export function placePolicy({ rego, ...written }: Written, stage: Tree): Policy {
  const node = (...path: Path): Tree => nearest(stage, ["policy", ...path]);
  const file = (path: string, { at }: Tree): PolicyFile => ({ path: resolve(folderOf(at), path), at });
  return {
    ...written,
    set: written.set.map((setter, index) => ({ ...setter, at: node("set", index).at })),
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
