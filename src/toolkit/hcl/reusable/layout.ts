// A part's name is in the address of each of its resources, in every caller's state.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../../support/errors";
import { tryListFolder } from "../../../support/files";
import { hints } from "../../../support/hints";
import { series } from "../../../support/wording";

export const PARTS = "parts";
export const EXAMPLE = "examples/basic";

/** Refuses to replace a module with one that has the same resources under other parts. */
export function refuseNewLayout(out: string, parts: readonly string[]): void {
  if (!existsSync(join(out, EXAMPLE))) return;
  const before = tryListFolder(join(out, PARTS)).map(({ name }) => name);
  const after = parts.length > 1 ? parts : [];
  const lacks = (all: readonly string[], others: readonly string[]): boolean =>
    others.some((name) => !all.includes(name));
  const isRenamed = lacks(before, after) && lacks(after, before);
  if (!isRenamed && (before.length === 0) === (after.length === 0)) return;
  const spell = (names: readonly string[]): string =>
    names.length > 0 ? `the parts ${series(names)}` : "no parts";
  throw new UserError("would-overwrite", {
    at: { file: out },
    message: `The module here has ${spell(before)}, and this one would have ${spell(after)}. Its callers would lose their resources, so nothing was changed.`,
    fix: `Export the same stacks as before, or choose another ${hints().option("out")}.`,
  });
}
