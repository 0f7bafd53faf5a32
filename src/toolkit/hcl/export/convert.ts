import type { JsonNode } from "../../../support/json";
import { didYouMean } from "../../../support/suggest";
import type { Outline } from "../../terraform/outline";
import { COMMENT, type JsonBlock, properties, property, unpack } from "../json-blocks";
import { type Attribute, type Block, type Item, type Json, RawNumber, type Value } from "../print";
import { type BlockType, dynamicShape, own, providerBlock, type ArgumentKind, type Shape } from "./grammar";
import { arrange } from "./order";

export interface TopBlock {
  readonly block: Block;
  /** The construct's path below its stack, where cdktf recorded one. */
  readonly construct: readonly string[];
  /** The file that it goes in, without `.tf`, where that is not the usual one for its type. */
  readonly file?: string;
}

export interface Configuration {
  readonly comments: readonly Item[];
  readonly blocks: readonly TopBlock[];
  /** Where each attribute came from, by its path. */
  readonly origins: ReadonlyMap<string, JsonNode>;
}

function comments(body: JsonNode): Item[] {
  return properties(body)
    .flatMap(([key, node]) => (key === COMMENT ? [node, ...node.items] : []))
    .flatMap((node) => node.string?.split(/\r\n?|\n/) ?? [])
    .map((text) => ({ kind: "comment", text }));
}

export function toJson(node: JsonNode): Json {
  switch (node.type) {
    case "array":
      return node.items.map(toJson);
    case "object": {
      const values = new Map<string, Json>();
      for (const [key, child] of node.entries) {
        if (values.has(key)) throw child.error("This key is set twice.");
        values.set(key, toJson(child));
      }
      return Object.fromEntries(values);
    }
    case "number":
      return new RawNumber(node.raw);
    case "boolean":
      return node.raw === "true";
    default:
      return node.string ?? null;
  }
}

function requirement(node: JsonNode): Value {
  if (!node.get("configuration_aliases")) return { kind: "literal", json: toJson(node) };
  const fields = node.entries.map(([key, field]) => [
    key,
    field.string === undefined ? toJson(field) : JSON.stringify(field.string),
  ]);
  return { kind: "bare", json: Object.fromEntries(fields) as Value["json"] };
}

/** Whether a list of objects can be written as blocks, which spares the nulls that JSON needs for every field. */
function readsAsBlocks(node: JsonNode, { attributes }: Outline): boolean {
  const isComplete = ({ type, entries }: JsonNode): boolean =>
    type === "object" &&
    entries.length === attributes.length &&
    entries.every(([key]) => attributes.includes(key));
  return node.items.length > 0 && node.items.every(isComplete);
}

function unknownName(
  name: string,
  node: JsonNode,
  { meta, arguments: fixed, blocks, outline }: Shape,
): Error {
  const names = Object.keys({ ...meta, ...fixed, ...blocks, ...outline?.blocks });
  return node.error(
    `${outline ? "The provider's schema has" : "Terraform has"} no argument or block named "${name}" here.`,
    didYouMean(name, [...names, ...(outline?.attributes ?? [])]),
  );
}

class Converter {
  readonly origins = new Map<string, JsonNode>();

  block(type: string, found: JsonBlock, shape: Shape, omitNulls = false): Block {
    const attributes = new Map<string, Attribute>();
    const blocks: Block[][] = [];
    for (const [name, node] of properties(found.body)) {
      if (name === COMMENT || (omitNulls && node.type === "null")) continue;
      const item = this.member(name, node, shape);
      if (Array.isArray(item)) blocks.push(item);
      else if (attributes.has(name)) throw node.error("This argument is set twice.");
      else attributes.set(name, item);
    }
    const body = [...comments(found.body), ...arrange(shape, [...attributes.values()], blocks.flat())];
    return { kind: "block", type, labels: found.labels, body };
  }

  /** The language's own names win over the provider's, as they do in Terraform. */
  private member(name: string, node: JsonNode, shape: Shape): Attribute | Block[] {
    const { outline } = shape;
    const kind = own(shape.meta, name) ?? own(shape.arguments, name);
    if (kind) return this.attribute(name, node, kind);

    const nested = own(outline?.blocks, name);
    const type = own(shape.blocks, name) ?? (nested && providerBlock(nested));
    if (type) return this.blocks(name, node, type);

    const element = own(outline?.blockLike, name);
    if (element && readsAsBlocks(node, element))
      return unpack(node, 0).map((found) => this.block(name, found, { outline: element }, true));
    if (outline?.attributes.includes(name)) return this.attribute(name, node, "expression");
    if (outline && name === "dynamic") return this.dynamic(node, outline);
    if (shape.rest) return this.attribute(name, node, shape.rest);
    throw unknownName(name, node, shape);
  }

  private blocks(name: string, node: JsonNode, type: BlockType): Block[] {
    return unpack(node, type.labels).map((found) => this.block(name, found, type.shape(found)));
  }

  private dynamic(node: JsonNode, outline: Outline): Block[] {
    return this.blocks("dynamic", node, {
      labels: 1,
      shape: ({ labels: [name = ""], body }) => {
        const content = own(outline.blocks, name) ?? own(outline.blockLike, name);
        if (content) return dynamicShape(content);
        throw body.error(
          `The provider's schema has no block named "${name}" here.`,
          didYouMean(name, Object.keys({ ...outline.blocks, ...outline.blockLike })),
        );
      },
    });
  }

  private attribute(name: string, node: JsonNode, kind: ArgumentKind): Attribute {
    this.origins.set(node.path, node);
    const value = kind === "requirement" ? requirement(node) : { kind, json: toJson(node) };
    return { kind: "attribute", name, value, path: node.path };
  }
}

/** Reads a `.tf.json` document as Terraform does, into blocks that can be printed. */
export function convert(root: JsonNode, file: Shape): Configuration {
  const converter = new Converter();
  const blocks = properties(root).flatMap(([name, node]) => {
    if (name === COMMENT) return [];
    const type = own(file.blocks, name);
    if (!type) throw unknownName(name, node, file);
    return unpack(node, type.labels).map((found) => ({
      block: converter.block(name, found, type.shape(found)),
      construct:
        property(found.body, COMMENT)?.get("metadata")?.get("path")?.string?.split("/").slice(1) ?? [],
    }));
  });
  return { comments: comments(root), blocks, origins: converter.origins };
}
