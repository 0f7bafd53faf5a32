import { isDeepStrictEqual } from "node:util";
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

const isNested = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

export function inside({ raw, shown }: Side, key: string | number): Side {
  const at = (value: unknown): unknown =>
    isNested(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return { raw: at(raw), shown: at(shown) as Value | undefined };
}

/** What providers write, on the first refresh, for a setting that was left out. */
export function isBlank(value: unknown): boolean {
  return isNested(value) ? Object.keys(value).length === 0 : !value;
}

function parsed(value: unknown): unknown {
  try {
    return typeof value === "string" && /^\s*[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function isSame(a: unknown, b: unknown): boolean {
  if (a === null || b === null) return isBlank(a) && isBlank(b);
  if (!isNested(a) || !isNested(b)) return isDeepStrictEqual(parsed(a), parsed(b));
  if (Array.isArray(a) && Array.isArray(b)) {
    if (a.length !== b.length) return false;
    if (a.every((item, index) => isSame(item, b[index]))) return true;
    // Sets are sorted by content, so blanks can reorder them. The very same items in a new order are a change.
    return unmatched(a, b, isSame).length === 0 && unmatched(a, b, isDeepStrictEqual).length > 0;
  }
  return Object.keys({ ...a, ...b }).every((key) => isSame(a[key], b[key]));
}

/** The positions of the items that have no equal of their own among the others. */
function unmatched(
  items: unknown[],
  others: unknown[],
  equal: (a: unknown, b: unknown) => boolean,
): number[] {
  const free = [...others];
  return items.flatMap((item, index) => {
    const match = free.findIndex((other) => equal(item, other));
    if (match === -1) return [index];
    free.splice(match, 1);
    return [];
  });
}

/** The smallest parts that differ. Null is the same as a blank, and JSON the same however it is laid out. */
export function differences(path: string, before: Side, after: Side): AttributeDrift[] {
  if (isSame(before.raw, after.raw)) return [];
  const whole = [{ path, before: before.shown ?? null, after: after.shown ?? null }];
  const [a, b] = [before.raw ?? emptyLike(after.raw), after.raw ?? emptyLike(before.raw)];
  if (isSensitive(before.shown) || isSensitive(after.shown) || !isNested(a) || !isNested(b)) return whole;
  if (Array.isArray(a) !== Array.isArray(b)) return whole;

  const parts =
    Array.isArray(a) && Array.isArray(b)
      ? itemDifferences(path, [before, unmatched(a, b, isSame)], [after, unmatched(b, a, isSame)])
      : Object.keys({ ...a, ...b }).flatMap((key) =>
          differences(path + step(key), inside(before, key), inside(after, key)),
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

const step = (key: string): string => (/^[\w-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`);
