import { isDeepStrictEqual } from "node:util";
import { isSensitive, type Value, type Values } from "../../plan/model";
import { withoutSecrets } from "../../../support/secrets/scripts";
import type { DiffLine } from "../model";
import { childPath, isEmpty } from "../../plan/compare";
import { isBlock, isHidden, isList } from "../../plan/values";
import { field } from "../read";
import { SENSITIVE, spell, spelled } from "../values";
import { plural } from "../../../support/wording";
import { align } from "./align";
import { decode, ENCODED_ATTRIBUTE } from "./decode";
import { bounded, diffText, hidden, MAX_WIDTH } from "./lines";

/** Shown even when unchanged, to say which thing it is that changes. */
const IDENTIFYING = new Set(["id", "name", "key"]);
const MAX_PAIRS = 2500;
const MAX_PADDING = 40;

/** `undefined` on the side where a value is absent. */
type Side = Value | undefined;

/** Where a value stands in a resource, and how its lines begin. */
interface Slot {
  readonly depth: number;
  readonly attribute: string;
  /** What precedes the value: `name = `, or nothing in a list. */
  readonly label: string;
  readonly path: string;
  readonly forcedBy: readonly string[];
}

/** The lines between a resource's braces. */
export function diffAttributes(
  before: Values | null,
  after: Values | null,
  forcedBy: readonly string[] = [],
): DiffLine[] {
  const root = { depth: 0, attribute: "", label: "", path: "", forcedBy };
  return diffRecord(before ?? undefined, after ?? undefined, root);
}

const signOf = (before: Side, after: Side): DiffLine["sign"] =>
  before === undefined ? "+" : after === undefined ? "-" : "~";

function diffRecord(before: Side, after: Side, slot: Slot): DiffLine[] {
  const { depth, forcedBy } = slot;
  const isWhole = before === undefined || after === undefined;
  const entries = [...new Set([before, after].flatMap((side) => (isBlock(side) ? Object.keys(side) : [])))]
    .sort()
    .map((key) => {
      const [old, next] = [field(before, key) ?? undefined, field(after, key) ?? undefined];
      const path = childPath(slot.path, key);
      return { key, old, next, path, same: isDeepStrictEqual(old, next) };
    })
    .filter(({ old, next, same }) => !((isWhole || same) && isEmpty(old) && isEmpty(next)));

  const shown = entries.filter(({ key, old, same }) => !same || (IDENTIFYING.has(key) && isShort(old)));
  const width = shown.reduce((widest, { key }) => Math.max(widest, spell(key).length), 0);
  const lines = shown.flatMap(({ key, old, next, path, same }): DiffLine[] => {
    const label = `${spell(key).padEnd(Math.min(width, MAX_PADDING))} = `;
    if (same) return [{ sign: "", depth, text: label + inline(old) }];
    return markForced(diffValue(old, next, { depth, attribute: key, label, path, forcedBy }), path, forcedBy);
  });
  return [...lines, ...hidden(entries.length - shown.length, "attribute", depth)];
}

/** Marks the attribute itself, or its nearest parent when the path leads into something shown as a whole. */
function markForced(lines: DiffLine[], path: string, forcedBy: readonly string[]): DiffLine[] {
  const mark = "forces replacement";
  const isInside = forcedBy.some((each) => each.startsWith(`${path}.`) || each.startsWith(`${path}[`));
  const forces = forcedBy.includes(path) || (isInside && !lines.some(({ note }) => note?.startsWith(mark)));
  const first = lines.findIndex(({ sign }) => sign !== "");
  return lines.map((line, index) =>
    forces && index === first ? { ...line, note: line.note ? `${mark}; ${line.note}` : mark } : line,
  );
}

function diffValue(before: Side, after: Side, slot: Slot): DiffLine[] {
  const { depth, label } = slot;
  const sign = signOf(before, after);
  const line = (text: string): DiffLine[] => [{ sign, depth, text: label + text }];
  // A value that is sensitive on one side only may well be the same secret on the other.
  if (isSensitive(before) || isSensitive(after)) return line(SENSITIVE);

  const sides = [before, after].filter((side) => side !== undefined);
  if (!sides.every(isEmpty)) {
    if (sides.every(isBlock)) {
      const body = diffRecord(before, after, { ...slot, depth: depth + 1 });
      return enclose({ sign, depth, text: `${label}{` }, body, "}");
    }
    if (sides.every(isList)) return diffList(before, after, slot);
    if (sides.every((side) => typeof side === "string")) {
      const lines = diffStrings(before as string | undefined, after as string | undefined, slot);
      if (lines) return lines;
    }
  }
  if (sign === "+") return line(inline(after));
  if (sign === "-") return line(label ? `${inline(before)} -> null` : inline(before));
  if (isHidden(after) || sides.every(isShort)) return line(`${inline(before)} -> ${inline(after)}`);
  return [...diffValue(before, undefined, slot), ...diffValue(undefined, after, slot)];
}

/** Puts a body between a first line and its closing bracket. */
function enclose(first: DiffLine, body: DiffLine[], close: string): DiffLine[] {
  return [first, ...body, { sign: "", depth: first.depth, text: close }];
}

function isShort(value: Side): boolean {
  if (typeof value === "string") return value.length <= MAX_WIDTH && !value.includes("\n");
  return typeof value !== "object" || isHidden(value) || isEmpty(value);
}

function inline(value: Side): string {
  if (isShort(value)) return spelled(value);
  if (typeof value === "string") return `(${plural(value.length, "character")})`;
  const whole = JSON.stringify(value);
  if (isList(value) && value.every(isShort) && whole.length <= MAX_WIDTH) return spelled(value);
  return isList(value) ? `(${plural(value.length, "element")})` : "{ … }";
}

/** Compares two strings line by line, decoded. Returns nothing for strings that read best on one line. */
function diffStrings(
  before: string | undefined,
  after: string | undefined,
  slot: Slot,
): DiffLine[] | undefined {
  const { depth, label, attribute } = slot;
  const [old, next] = [before, after].map((raw) => (raw === undefined ? undefined : decode(attribute, raw)));
  const [was, is] = [old, next].map((side) => side?.encodings.join(", "));
  if (!was && !is && isShort(before) && isShort(after)) return undefined;

  const sign = signOf(before, after);
  if (old?.text === next?.text)
    return [{ sign, depth, text: `${label}(the same text, encoded or laid out differently)` }];
  const encoding =
    sign === "~" && was !== is ? `${was || "plain text"} -> ${is || "plain text"}` : (is ?? was);
  const texts = [old?.text, next?.text];
  const [from, to] = ENCODED_ATTRIBUTE.test(attribute) ? withoutSecrets(texts) : texts;
  const note = encoding ? { note: `decoded: ${encoding}` } : {};
  const body = diffText(from, to, depth + 1);
  return enclose({ sign, depth, text: `${label}<<-EOT`, ...note }, body, "EOT");
}

function diffList(before: Side, after: Side, slot: Slot): DiffLine[] {
  const [old = [], next = []] = [before, after].map((side) => (isList(side) ? side : []));
  // A plan doesn't say which lists are nested blocks, but nearly every list of objects is.
  const areBlocks = slot.label !== "" && [...old, ...next].every(isBlock);
  const depth = areBlocks ? slot.depth : slot.depth + 1;
  const label = areBlocks ? `${spell(slot.attribute)} ` : "";
  const numbered = (list: readonly Value[]): Item[] => list.map((value, index) => ({ value, index }));

  let kept = 0;
  const lines = align(numbered(old), numbered(next), ({ value }) => JSON.stringify(value)).flatMap((run) => {
    if ("kept" in run) {
      kept += run.kept.length;
      return [];
    }
    return pair(run.removed, run.added).flatMap(([from, to]) => {
      const path = `${slot.path}[${(to ?? from)?.index}]`;
      return diffValue(from?.value, to?.value, { ...slot, depth, label, path });
    });
  });
  const body = [...bounded(lines, depth), ...hidden(kept, areBlocks ? "block" : "element", depth)];
  const first = { sign: signOf(before, after), depth: slot.depth, text: `${slot.label}[` };
  return areBlocks ? body : enclose(first, body, "]");
}

interface Item {
  readonly value: Value;
  readonly index: number;
}

/** Matches each removed object with the added one that is most like it, since a set's order means nothing. */
function pair(removed: readonly Item[], added: readonly Item[]): [Item | undefined, Item | undefined][] {
  const size = removed.length * added.length;
  const candidates = (size > MAX_PAIRS ? [] : removed)
    .flatMap((from) => added.map((to) => ({ from, to, score: likeness(from.value, to.value) })))
    .filter(({ from, to, score }) => score > 0 || (size === 1 && isBlock(from.value) && isBlock(to.value)))
    .sort((a, b) => b.score - a.score);
  const partners = new Map<Item, Item>();
  for (const { from, to } of candidates)
    if (!partners.has(from) && !partners.has(to)) partners.set(from, to).set(to, from);
  return [
    ...removed.map((from): [Item, Item | undefined] => [from, partners.get(from)]),
    ...added.filter((to) => !partners.has(to)).map((to): [undefined, Item] => [undefined, to]),
  ];
}

function likeness(a: Value, b: Value): number {
  // Equal objects have only changed places, which a removal and an addition show best.
  if (!isBlock(a) || !isBlock(b) || isDeepStrictEqual(a, b)) return 0;
  return Object.keys(a).filter((key) => !isEmpty(a[key]) && isDeepStrictEqual(a[key], field(b, key))).length;
}
