// How Terraform's JSON syntax spells blocks.
import type { JsonNode } from "../../support/json";

/** The key that is a comment in a block's body. cdktf keeps its metadata there. */
export const COMMENT = "//";

export interface JsonBlock {
  readonly labels: string[];
  readonly body: JsonNode;
}

/** A body or a level of labels is an object, or an array of objects that count as one. */
export function properties(node: JsonNode): [string, JsonNode][] {
  if (node.type === "null") return [];
  return (node.type === "array" ? node.items : [node]).flatMap((part) => {
    if (part.type !== "object") throw part.error(`Expected an object, but found this ${part.type}.`);
    return part.entries;
  });
}

export function property(body: JsonNode, name: string): JsonNode | undefined {
  return properties(body).find(([key]) => key === name)?.[1];
}

/** The blocks that one property stands for: a level for each label, then one body, several, or null for none. */
export function unpack(node: JsonNode, labelCount: number, labels: string[] = []): JsonBlock[] {
  if (labels.length < labelCount) {
    const level = properties(node);
    if (level.length === 0)
      throw node.error("A block's label is missing.", "Name the block, or remove this key.");
    return level.flatMap(([label, child]) => unpack(child, labelCount, [...labels, label]));
  }
  if (node.type === "null") return [];
  if (node.type === "object") return [{ labels, body: node }];
  if (node.type === "array") return node.items.map((body) => ({ labels, body }));
  throw node.error(
    `This is a block, so it must be an object or an array of objects, not a ${node.type}.`,
    "To make blocks from an expression, use a dynamic block.",
  );
}

export function blocksOf(body: JsonNode, type: string, labelCount: number): JsonBlock[] {
  return properties(body).flatMap(([key, node]) => (key === type ? unpack(node, labelCount) : []));
}
