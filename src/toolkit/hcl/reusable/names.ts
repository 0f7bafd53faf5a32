// A module gets the readable names of `--rename`.
import { addressOf, nameOf } from "../export/addresses";
import { renameStacks } from "../export/rename";
import { CROSS_STACK_OUTPUT } from "../export/rename-choice";
import { endsOf } from "../export/rename-pins";
import type { GivenNames } from "../export/write";
import type { Part } from "./part";

const REMOTE_STATE = "data.terraform_remote_state.";

/** Renames the parts' blocks, as the `earlier` export did where it knew them. Returns the names for the next one. */
export function giveNames(parts: readonly Part[], earlier: GivenNames): GivenNames {
  const stacks = parts.map(({ stack, configuration }) => ({
    name: stack.name,
    source: stack.folder,
    configuration,
    earlier: earlier.get(stack.part),
  }));
  const renamed = renameStacks(stacks, { moved: true });
  return new Map(
    parts.flatMap((part, index) => {
      const result = renamed[index];
      if (!result?.remembered.size) return [];
      const { configuration, names, remembered, warnings } = result;
      part.configuration = configuration;
      part.warnings.push(...warnings);
      for (const [from, to] of names) {
        if (from.startsWith(CROSS_STACK_OUTPUT)) part.plumbing.add(nameOf(to));
        const read = part.reads.get(from.replace(REMOTE_STATE, ""));
        if (read !== undefined) part.reads.set(nameOf(to), read);
      }

      // No caller's state has the app's own names. A move from one matters only as a link in a chain of moves.
      const reached = part.blocks("moved").map((move) => endsOf(move)[1]);
      part.remove([
        ...part.blocks("moved").filter((move) => {
          const [from = "", to] = endsOf(move);
          return names.get(from) === to && !reached.includes(from);
        }),
        ...part.blocks("output").filter((output) => addressOf(output).startsWith(CROSS_STACK_OUTPUT)),
      ]);
      return [[part.stack.part, remembered] as const];
    }),
  );
}
