// Making and asking the blocks of a configuration.
import { mentions } from "../export/addresses";
import { attributeOf, paragraphs } from "../export/items";
import type { Block, Item, Json, Value } from "../print";

export const expression = (json: Json): Value => ({ kind: "expression", json });
export const literal = (json: Json): Value => ({ kind: "literal", json });
export const bare = (json: Json): Value => ({ kind: "bare", json });
export const reference = (address: string): Value => expression(`\${${address}}`);

export type Arguments = Readonly<Record<string, Value | undefined>>;

export function argumentItems(values: Arguments): Item[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value ? { kind: "attribute" as const, name, value, path: name } : [],
  );
}

/** Each part of the body is a paragraph. */
export function block(type: string, labels: string[], ...parts: (Arguments | Item[])[]): Block {
  const body = paragraphs(parts.map((part) => (Array.isArray(part) ? part : argumentItems(part))));
  return { kind: "block", type, labels, body };
}

export const nameOf = ({ labels }: Block): string => labels.at(-1) ?? "";

export function textArgument(holder: Block, name: string): string | undefined {
  const json = attributeOf(holder, name)?.value.json;
  return typeof json === "string" ? json : undefined;
}

/** Returns a copy without the arguments and blocks of these names. */
export function without(holder: Block, ...names: string[]): Block {
  const isKept = (item: Item): boolean =>
    !names.includes(item.kind === "attribute" ? item.name : item.kind === "block" ? item.type : "");
  return { ...holder, body: holder.body.filter(isKept) };
}

export const mentionedBy = ({ body }: Block): string[] => mentions(body);
