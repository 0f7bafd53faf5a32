import type { Parser } from "web-tree-sitter";
import type { JsonNode } from "../../../support/json";
import { COMMENT, properties, unpack } from "../json-blocks";
import { parseExpression } from "./native";
import {
  type Block,
  type BlockKind,
  checkNesting,
  type Expression,
  isResource,
  uniqueAttributes,
} from "./syntax";

/** Arguments of these names are nested blocks, which may repeat. */
const NESTED_BLOCKS = new Set(["validation", "precondition"]);
const TAG = /[$%]\{/;

const members = (node: JsonNode): [string, JsonNode][] =>
  properties(node).filter(([name]) => name !== COMMENT);

/** The interface's blocks in a `.tf.json` file. */
export function readJsonBlocks(parser: Parser, root: JsonNode): Block[] {
  return members(root).flatMap(([kind, node]): Block[] => {
    if (kind === "locals" || kind === "terraform") return readBlocks(parser, kind, "", node);
    if (isResource(kind))
      return members(node).map(([name, { at }]) => ({ kind: "resource", name, attributes: new Map(), at }));
    if (kind !== "variable" && kind !== "output" && kind !== "module") return [];
    return members(node).flatMap(([name, bodies]) => readBlocks(parser, kind, name, bodies));
  });
}

function readBlocks(parser: Parser, kind: BlockKind, name: string, node: JsonNode): Block[] {
  return unpack(node, 0).flatMap(({ body }) => {
    const pairs = members(body)
      .filter(([key]) =>
        kind === "terraform" ? key === "required_version" : !name || !NESTED_BLOCKS.has(key),
      )
      .map(([key, value]) => [key, readArgument(parser, kind, key, value)] as const);
    const inner = members(body)
      .filter(([key]) => kind === "terraform" && key === "required_providers")
      .flatMap(([, value]) => readBlocks(parser, "required_providers", "", value));
    return [{ kind, name, attributes: uniqueAttributes(pairs), at: body.at }, ...inner];
  });
}

function readArgument(parser: Parser, kind: BlockKind, key: string, node: JsonNode): Expression {
  const value = readValue(parser, node, kind === "locals" || (kind === "output" && key === "value"));
  if (key !== "type" || (kind !== "variable" && kind !== "output") || node.string === undefined) return value;
  return parseExpression(parser, node.string, value.at) ?? value;
}

function readValue(parser: Parser, node: JsonNode, templates: boolean, depth = 0): Expression {
  const place = { text: node.raw, at: node.at };
  checkNesting(depth, place.at);
  const read = (child: JsonNode): Expression => readValue(parser, child, templates, depth + 1);
  if (node.type === "array") return { kind: "tuple", items: node.items.map(read), ...place };
  if (node.type === "object") {
    const entries = node.entries.map(([key, value]) => ({
      key: templates && TAG.test(key) ? undefined : key,
      value: read(value),
    }));
    return { kind: "object", entries, ...place };
  }
  const value = JSON.parse(node.raw) as null | boolean | number | string;
  if (!templates || typeof value !== "string" || !TAG.test(value))
    return { kind: "literal", value, ...place };
  const inner = /^\$\{~?(.*?)~?\}$/s.exec(value)?.[1];
  return (inner ? parseExpression(parser, inner, place.at) : undefined) ?? { kind: "template", ...place };
}
