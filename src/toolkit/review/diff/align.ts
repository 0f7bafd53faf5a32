import { diffArrays } from "diff";

const MAX_EDITS = 2000;
const MAX_MILLISECONDS = 250;

/** Either items that both sides share, or what was removed and added in one place. */
export type Run<T> =
  { readonly kept: readonly T[] } | { readonly removed: readonly T[]; readonly added: readonly T[] };

/** Returns the shortest edit between two lists. If that takes too long, all between their common ends is rewritten. */
export function align<T>(before: readonly T[], after: readonly T[], keyOf: (item: T) => string): Run<T>[] {
  const [left, right] = [before.map(keyOf), after.map(keyOf)];
  const shorter = Math.min(left.length, right.length);
  let head = 0;
  while (head < shorter && left[head] === right[head]) head++;
  let tail = 0;
  while (head + tail < shorter && left.at(-1 - tail) === right.at(-1 - tail)) tail++;

  const middle = (keys: string[]): string[] => keys.slice(head, keys.length - tail);
  const bounds = { maxEditLength: MAX_EDITS, timeout: MAX_MILLISECONDS };
  const edits = head + tail < shorter ? diffArrays(middle(left), middle(right), bounds) : undefined;

  const runs: Run<T>[] = [{ kept: before.slice(0, head) }];
  let [from, to] = [head, head];
  const rewriteUpTo = (leftEnd: number, rightEnd: number): void => {
    runs.push({ removed: before.slice(from, leftEnd), added: after.slice(to, rightEnd) });
  };
  let [leftAt, rightAt] = [head, head];
  for (const { added, removed, count } of edits ?? []) {
    if (!added && !removed) {
      rewriteUpTo(leftAt, rightAt);
      runs.push({ kept: before.slice(leftAt, leftAt + count) });
      [from, to] = [leftAt + count, rightAt + count];
    }
    if (!added) leftAt += count;
    if (!removed) rightAt += count;
  }
  rewriteUpTo(before.length - tail, after.length - tail);
  runs.push({ kept: before.slice(before.length - tail) });
  return runs.filter((run) => ("kept" in run ? run.kept.length : run.removed.length + run.added.length) > 0);
}
