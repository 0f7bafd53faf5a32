import { isObject } from "../../../support/objects";
import { type Attribute, type Block, type Item, type Json, RawNumber } from "../print";
import type { Shape } from "./grammar";
import { paragraphs } from "./items";

/** cdktf sorts keys, but a reader looks first for what a thing is called and what it belongs to. */
const LEADING = [
  /^(name|name_prefix|sid|id|identifier|bucket|key|backend|(alarm|function|cluster|domain)_name)$/,
  /^(description|comment|alarm_description)$/,
  /^(type|effect|region)$/,
  /_(id|arn)$/,
];
const TAGS = /^tags(_all)?$/;

function sortBy<T>(items: readonly T[], rank: (item: T) => number): T[] {
  return items.toSorted((a, b) => rank(a) - rank(b));
}

const hasEntries = (json: Json): boolean =>
  (isObject(json) || Array.isArray(json)) && !(json instanceof RawNumber) && Object.keys(json).length > 0;

/** Whether the value takes several lines, as maps, scripts and documents do. Those are set apart. */
function isTall({ value: { json } }: Attribute): boolean {
  if (typeof json === "string") return /\n.|^\{\s*"|^\$\{jsonencode\(\{/.test(json);
  return Array.isArray(json) ? json.some(hasEntries) : hasEntries(json);
}

/** Lays out a body. Blocks of one type keep their order, which is part of their meaning. */
export function arrange(shape: Shape, attributes: Attribute[], blocks: Block[]): Item[] {
  const listed = (names: object = {}): Attribute[] =>
    Object.keys(names).flatMap((name) => attributes.filter((attribute) => attribute.name === name));
  const meta = listed(shape.meta);
  const fixed = listed(shape.arguments);
  const free = sortBy(
    attributes.filter((attribute) => !meta.includes(attribute) && !fixed.includes(attribute)),
    ({ name }) => {
      const rank = LEADING.findIndex((pattern) => pattern.test(name));
      return rank < 0 ? LEADING.length : rank;
    },
  );
  const tags = free.filter(({ name }) => TAGS.test(name));
  const ordinary = free.filter(({ name }) => !TAGS.test(name));

  const languageBlocks = Object.keys(shape.blocks ?? {});
  const sorted = sortBy(blocks, ({ type }) => languageBlocks.indexOf(type));
  const alone = (item: Item): Item[] => [item];
  return paragraphs([
    meta,
    [...fixed, ...ordinary.filter((attribute) => !isTall(attribute))],
    ...ordinary.filter(isTall).map(alone),
    ...sorted.filter(({ type }) => !languageBlocks.includes(type)).map(alone),
    tags,
    ...sorted.filter(({ type }) => languageBlocks.includes(type)).map(alone),
  ]);
}
