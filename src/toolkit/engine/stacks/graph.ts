import { UserError } from "../../../support/errors";

interface Node {
  readonly name: string;
  readonly dependencies: readonly string[];
}

/** Sorts each stack after those that it depends on, and otherwise keeps the order given. */
export function inDependencyOrder<T extends Node>(stacks: readonly T[]): T[] {
  const ordered = new Set<T>();
  const visit = (stack: T, path: readonly string[]): void => {
    if (ordered.has(stack)) return;
    if (path.includes(stack.name)) {
      const cycle = [...path.slice(path.indexOf(stack.name)), stack.name];
      throw new UserError("unsupported", {
        message: `Stacks depend on each other: ${cycle.join(" -> ")}.`,
        fix: "Move what they share into a stack of its own.",
      });
    }
    for (const name of stack.dependencies) {
      const dependency = stacks.find((other) => other.name === name);
      if (!dependency)
        throw new UserError("not-found", { message: `${stack.name} depends on ${name}, which is missing.` });
      visit(dependency, [...path, stack.name]);
    }
    ordered.add(stack);
  };
  for (const stack of stacks) visit(stack, []);
  return [...ordered];
}

/** As `Promise.all`, but it fails only once all have ended, so that no Terraform outlives its folder. */
export async function settleAll<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** Starts `work` for every stack at once. Each can wait for the results of others, by name. */
export function walk<T extends { readonly name: string }, R>(
  stacks: readonly T[],
  work: (stack: T, resultsOf: (names: readonly string[]) => Promise<R[]>) => Promise<R>,
): Promise<R[]> {
  const started = new Map<string, Promise<R>>();
  const resultsOf = (names: readonly string[]): Promise<R[]> =>
    Promise.all(names.flatMap((name) => started.get(name) ?? []));
  // A tick later, when the map is whole.
  for (const stack of stacks)
    started.set(
      stack.name,
      Promise.resolve().then(() => work(stack, resultsOf)),
    );
  return settleAll([...started.values()]);
}
