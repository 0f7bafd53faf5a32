import { isObject } from "../../../support/objects";
import { type Attribute, type Block, type Json, RawNumber, type Value } from "../print";
import { readString } from "../print/read-value";
import { inline } from "../print/write-inline";
import { rewrite, type Rewriter } from "../syntax/rewrite";

/** Rewrites every expression in a value, its keys included. A string in which nothing changes keeps its spelling. */
export function rewriteValue({ kind, json }: Value, change: Rewriter): Value {
  if (kind === "literal") return { kind, json };
  const text = (source: string): string => {
    const before = readString(kind, source);
    const after = rewrite(before, change);
    if (after === before) return source;
    return kind === "bare" ? inline(after) : `\${${inline(after)}}`;
  };
  const walk = (node: Json): Json => {
    if (typeof node === "string") return text(node);
    if (Array.isArray(node)) return node.map(walk);
    if (!isObject(node) || node instanceof RawNumber) return node;
    return Object.fromEntries(Object.entries(node).map(([key, value]) => [text(key), walk(value)]));
  };
  return { kind, json: walk(json) };
}

/** Returns a block's arguments at any depth, each with the blocks around it, outermost first. */
export function argumentsIn(block: Block, around: readonly Block[] = []): [Attribute, Block[]][] {
  const path = [...around, block];
  return block.body.flatMap((item): [Attribute, Block[]][] => {
    if (item.kind === "block") return argumentsIn(item, path);
    return item.kind === "attribute" ? [[item, path]] : [];
  });
}
