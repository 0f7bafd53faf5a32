// A module gets the readable names of `--rename`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { STACK_FILE } from "../../terraform/manifest";
import { addressOf, nameOf } from "../export/addresses";
import { renameStacks, type StackToRename } from "../export/rename";
import { CROSS_STACK_INPUT, CROSS_STACK_OUTPUT } from "../export/rename-choice";
import { endsOf } from "../export/rename-pins";
import type { LoadedOutlines } from "../export/schemas";
import type { GivenNames } from "../export/write";
import { physical } from "../paths";
import { openStack, type Part } from "./part";

const REMOTE_STATE = "data.terraform_remote_state.";

/** The app's other stacks that these read through cdktf's own references. The outputs are named from what they hold. */
export async function readNeighbours(
  parts: readonly Part[],
  outlines: LoadedOutlines,
  signal?: AbortSignal,
): Promise<StackToRename[]> {
  const folders = new Map(
    parts.flatMap((part) =>
      part
        .blocks("data")
        .map(addressOf)
        .flatMap((address) => {
          const name = address.slice(CROSS_STACK_INPUT.length);
          return address.startsWith(CROSS_STACK_INPUT)
            ? [[name, join(physical(part.stack.folder), "..", name)] as const]
            : [];
        }),
    ),
  );
  const neighbours: StackToRename[] = [];
  for (const [name, source] of folders)
    if (!parts.some(({ stack }) => stack.name === name) && existsSync(join(source, STACK_FILE)))
      neighbours.push({ name, source, configuration: (await openStack(source, outlines, signal)).read() });
  return neighbours;
}

/** Renames the parts' blocks, as the `earlier` export did where it knew them. Returns the names for the next one. */
export function giveNames(
  parts: readonly Part[],
  neighbours: readonly StackToRename[],
  earlier: GivenNames,
): GivenNames {
  const stacks = parts.map(({ stack, configuration }) => ({
    name: stack.name,
    source: stack.folder,
    configuration,
    earlier: earlier.get(stack.part),
  }));
  const renamed = renameStacks([...stacks, ...neighbours], { moved: true });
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
