import { isObject } from "../../../support/objects";
import { type Attribute, type Block, type Json, RawNumber, type Value } from "../print";
import { readString } from "../print/read-value";
import { inline } from "../print/write-inline";
import { rewrite, type Rewriter } from "../syntax/rewrite";
import { HclError } from "../syntax/scanner";
import type { Expression } from "../syntax/tree";

/**
 * Rewrites every expression in a value, its keys included. A string in which nothing changes keeps its spelling, and
 * so does one that can't be parsed: printing it reports that, with its place.
 */
export function rewriteValue({ kind, json }: Value, change: Rewriter): Value {
  if (kind === "literal") return { kind, json };
  const text = (source: string): string => {
    const comments: string[] = [];
    let before: Expression;
    try {
      before = readString(kind, source, comments);
    } catch (error) {
      if (error instanceof HclError) return source;
      throw error;
    }
    const after = rewrite(before, change);
    if (after === before) return source;
    const notes = comments.flatMap((comment) => comment.split(/\r\n?|\n/)).map((line) => `# ${line}\n`);
    return kind === "bare" && notes.length === 0 ? inline(after) : `\${${notes.join("")}${inline(after)}}`;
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
