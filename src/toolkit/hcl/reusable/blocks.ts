// Making and asking the blocks of a configuration.
import { attributeOf, paragraphs } from "../export/items";
import { argumentsIn } from "../export/rewrite";
import type { Block, Item, Json, Value } from "../print";
import { referencesIn } from "../syntax/references";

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

export const addressOf = ({ type, labels }: Block): string =>
  [...(type === "resource" ? [] : [type === "variable" ? "var" : type]), ...labels].join(".");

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

/** Returns the addresses that a value refers to. */
export function mentionedIn({ kind, json }: Value): string[] {
  if (kind === "literal") return [];
  const asTemplate = (text: Json): Json =>
    typeof text === "string" && !text.startsWith("${") ? `\${${text}}` : text;
  return referencesIn(kind === "bare" ? [json].flat().map(asTemplate) : json).map(({ address }) => address);
}

export const mentionedBy = (holder: Block): string[] =>
  argumentsIn(holder).flatMap(([{ value }]) => mentionedIn(value));
