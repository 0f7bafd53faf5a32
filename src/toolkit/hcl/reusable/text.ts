import { isObject } from "../../../support/objects";
import { argumentsIn } from "../export/rewrite";
import { type Attribute, type Json, RawNumber } from "../print";
import { inline } from "../print/write-inline";
import { parseBare, parseTemplate } from "../syntax/parse";
import { rewrite, type Rewriter } from "../syntax/rewrite";
import type { Expression, Template } from "../syntax/tree";
import type { Part } from "./part";

/** Matches this text where no letter or digit touches it. */
export const asWord = (text: string, after = "(?![\\p{L}\\p{N}])"): RegExp =>
  new RegExp(`(?<![\\p{L}\\p{N}])${text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}${after}`, "gu");

/** Rewrites the values in an argument, and returns whether any changed. An object's keys stay, since others look them up. */
export function rewriteValues(attribute: Attribute, change: Rewriter): boolean {
  let changed = false;
  const one = (before: Expression, json: Json): Json => {
    const keys = new Set<unknown>();
    rewrite(before, (node) => {
      if (node.kind === "object") for (const { key } of node.entries) keys.add(key);
      return node;
    });
    const after = rewrite(before, (node, bound) => (keys.has(node) ? node : change(node, bound)));
    changed ||= after !== before;
    return after === before ? json : `\${${inline(after)}}`;
  };
  const walk = (json: Json): Json => {
    if (typeof json === "string") return one(parseTemplate(json), json);
    if (json instanceof RawNumber) return one(parseBare(json.text), json);
    if (Array.isArray(json)) return json.map(walk);
    if (!isObject(json)) return json;
    return Object.fromEntries(Object.entries(json).map(([key, value]) => [key, walk(value)]));
  };
  attribute.value = { kind: "expression", json: walk(attribute.value.json) };
  return changed;
}

/** Puts an expression in the place of each match in a string. `spell` is asked only when there is one. */
export function replaceText(pattern: RegExp, spell: () => string): Rewriter {
  return (node) => {
    if (node.kind !== "template") return node;
    const parts = node.parts.flatMap((part): Template["parts"] =>
      typeof part === "string"
        ? part
            .split(pattern)
            .flatMap((text, index) => (index > 0 ? [{ expression: parseBare(spell()) }, text] : [text]))
        : [part],
    );
    if (parts.length === node.parts.length) return node;
    const kept = parts.filter((part) => part !== "");
    const [only] = kept;
    return (
      (kept.length === 1 && typeof only === "object" && only.expression) || { kind: "template", parts: kept }
    );
  };
}

/** Returns the arguments that still hold such text, among them those where no expression may stand. */
export function stillHolding(part: Part, pattern: RegExp): Attribute[] {
  // A key that is nothing but the text belongs to a table, in which the caller's value is looked up.
  const texts = (json: Json): string[] => {
    if (typeof json === "string") return [json];
    if (Array.isArray(json)) return json.flatMap(texts);
    const entries = isObject(json) && !(json instanceof RawNumber) ? Object.entries(json) : [];
    return entries.flatMap(([key, value]) => [key.replace(pattern, "") === "" ? "" : key, ...texts(value)]);
  };
  return part
    .blocks()
    .flatMap((block) => argumentsIn(block))
    .map(([attribute]) => attribute)
    .filter(
      ({ name, value }) =>
        name !== "description" && texts(value.json).some((text) => text.search(pattern) >= 0),
    );
}
