import { child, childPath, isNested, isSame, unmatched } from "../../plan/compare";
import { isSensitive, type Value } from "../../plan/model";

export interface AttributeDrift {
  /** Such as `tags.owner` or `rule[0].name`. `ingress[]` stands for an item that came or went. */
  readonly path: string;
  readonly before: Value;
  readonly after: Value;
}

/** A value beside its masked form: the first decides what differs, and only the second is shown. */
export interface Side {
  readonly raw: unknown;
  readonly shown: Value | undefined;
}

export function inside({ raw, shown }: Side, key: string | number): Side {
  return { raw: child(raw, key), shown: child(shown, key) as Value | undefined };
}

/** Returns the smallest parts of two values that differ. */
export function differences(path: string, before: Side, after: Side): AttributeDrift[] {
  if (isSame(before.raw, after.raw)) return [];
  const whole = [{ path, before: before.shown ?? null, after: after.shown ?? null }];
  const [a, b] = [before.raw ?? emptyLike(after.raw), after.raw ?? emptyLike(before.raw)];
  if (isSensitive(before.shown) || isSensitive(after.shown) || !isNested(a) || !isNested(b)) return whole;
  if (Array.isArray(a) !== Array.isArray(b)) return whole;

  const parts =
    Array.isArray(a) && Array.isArray(b)
      ? itemDifferences(path, [before, unmatched(a, b)], [after, unmatched(b, a)])
      : Object.keys({ ...a, ...b }).flatMap((key) =>
          differences(childPath(path, key), inside(before, key), inside(after, key)),
        );
  return parts.length > 0 ? parts : whole;
}

function itemDifferences(
  path: string,
  [before, gone]: [Side, number[]],
  [after, come]: [Side, number[]],
): AttributeDrift[] {
  if (gone.length === come.length)
    return come.flatMap((index, nth) =>
      differences(`${path}[${index}]`, inside(before, gone[nth] ?? index), inside(after, index)),
    );
  return [
    ...gone.map((index) => ({ path: `${path}[]`, before: inside(before, index).shown ?? null, after: null })),
    ...come.map((index) => ({ path: `${path}[]`, before: null, after: inside(after, index).shown ?? null })),
  ];
}

const emptyLike = (value: unknown): unknown => (Array.isArray(value) ? [] : isNested(value) ? {} : undefined);
