// The addresses that a configuration declares and mentions. That of an output is `output.NAME`.
import type { Block, Item } from "../print";
import { referencesIn } from "../syntax/references";

/** The first two names of an address, or three for what isn't managed. Keys and inner addresses follow. */
const HEAD = /^(?:(?:data|ephemeral|action)\.)?[^.[\s]+\.[^.[\s]+/;

export const headOf = (address: string): string => HEAD.exec(address)?.[0] ?? address;

export const nameOf = (address: string): string => address.slice(address.lastIndexOf(".") + 1);

/** Returns all of an address but its name, with the last dot. */
export const scopeOf = (address: string): string => address.slice(0, address.lastIndexOf(".") + 1);

/** Whether the state holds objects under the address, so that a new name needs a `moved` block. */
export const isInState = (address: string): boolean => !/^(data|ephemeral|local|output)\./.test(address);

export const addressOf = ({ type, labels }: { type: string; labels: readonly string[] }): string =>
  [...(type === "resource" ? [] : [type]), ...labels].join(".");

export function declaredBy(block: Block): string[] {
  if (block.type === "locals")
    return block.body.flatMap((item) => (item.kind === "attribute" ? `local.${item.name}` : []));
  return ["resource", "data", "ephemeral", "module", "output"].includes(block.type) ? [addressOf(block)] : [];
}

/** Returns the addresses that these arguments and blocks refer to. */
export function mentions(items: readonly Item[]): string[] {
  return items.flatMap((item) => {
    if (item.kind === "block") return mentions(item.body);
    if (item.kind !== "attribute" || item.value.kind === "literal") return [];
    const { kind, json } = item.value;
    const asTemplate = (text: unknown): unknown =>
      typeof text === "string" && !text.startsWith("${") ? `\${${text}}` : text;
    return referencesIn(kind === "bare" ? [json].flat().map(asTemplate) : json).map(({ address }) => address);
  });
}
