import { readFileSync } from "node:fs";
import { decodeText } from "../../../support/encoding";
import { UserError } from "../../../support/errors";
import { type JsonNode, readJson } from "../../../support/json";
import { COMMENT, type JsonBlock, properties, unpack } from "../json-blocks";
import { parseBare, parseFile, parseTemplate } from "../syntax/parse";
import type { ScanOptions } from "../syntax/scanner";
import { type Expression, type ParsedBlock, plainText } from "../syntax/tree";

/** The blocks that are read from JSON, each with how many labels are read. JSON itself doesn't tell. */
const TOP_BLOCKS = { terraform: 0, locals: 0, variable: 1, output: 1, module: 1 };
const RESOURCES = { resource: 2, data: 2, ephemeral: 2 };
const SETTINGS = { required_providers: 0, cloud: 0, backend: 1 };
const NESTED: Readonly<Record<string, Readonly<Record<string, number>>>> = {
  terraform: SETTINGS,
  variable: { validation: 0 },
};

export const isResource = ({ type }: ParsedBlock): boolean => Object.hasOwn(RESOURCES, type);

/** Returns the blocks of a configuration file. Of JSON, it reads only what a module's interface depends on. */
export function readBlocks(file: string): ParsedBlock[] {
  if (file.endsWith(".json")) return jsonBlocks(readJson(file), { ...TOP_BLOCKS, ...RESOURCES });
  // Terraform takes any bytes in a comment.
  const text = decodeText(readFileSync(file), file, { encoding: "UTF-8", fatal: false });
  const { attributes, blocks } = parseFile(file, text, "invalid-module");
  const [stray] = attributes.values();
  if (!stray) return blocks;
  throw new UserError("invalid-module", {
    message: "Only blocks belong at the top of a file.",
    fix: "Move this into one.",
    at: stray.origin?.at,
  });
}

/** Returns the blocks of these types in a JSON body. */
export function jsonBlocks(parent: JsonNode, types: Readonly<Record<string, number>>): ParsedBlock[] {
  return members(parent).flatMap(([type, node]) => {
    if (!Object.hasOwn(types, type)) return [];
    return labelled(node, types[type] ?? 0).map(({ labels, body }) => ({
      type,
      labels,
      at: body.at,
      attributes: jsonArguments(type, body),
      blocks: NESTED[type] ? jsonBlocks(body, NESTED[type]) : [],
    }));
  });
}

function labelled(node: JsonNode, count: number, labels: string[] = []): JsonBlock[] {
  if (labels.length === count) return unpack(node, 0, labels);
  return members(node).flatMap(([label, inner]) => labelled(inner, count, [...labels, label]));
}

const members = (node: JsonNode): [string, JsonNode][] =>
  properties(node).filter(([name]) => name !== COMMENT);

function jsonArguments(type: string, body: JsonNode): Map<string, Expression> {
  const isDeclaration = type === "variable" || type === "output";
  const attributes = new Map<string, Expression>();
  for (const [name, node] of members(body)) {
    if (!isRead(type, name)) continue;
    if (attributes.has(name))
      throw node.error("This argument is set twice.", "Remove one.", "invalid-module");
    const value =
      isDeclaration && name === "type" && node.string !== undefined
        ? parseBare(node.string, within(node))
        : jsonValue(node, isEvaluated(type, name));
    attributes.set(name, value);
  }
  return attributes;
}

/** Leaves out what may be a nested block, since those may repeat. */
function isRead(type: string, name: string): boolean {
  if (type === "terraform") return name === "required_version";
  if (type === "validation") return name === "condition";
  if (Object.hasOwn(RESOURCES, type)) return ["count", "for_each", "provider"].includes(name);
  return !["variable", "output"].includes(type) || !["validation", "precondition"].includes(name);
}

/** Terraform evaluates the strings and keys of some arguments, and takes those of the others as they are. */
function isEvaluated(type: string, name: string): boolean {
  if (type === "module") return !["source", "version", "providers", "depends_on"].includes(name);
  return type === "locals" || type === "validation" || (type === "output" && name === "value");
}

function jsonValue(node: JsonNode, evaluates: boolean): Expression {
  const origin = { text: node.raw, at: node.at };
  const string = (text: string): Expression =>
    evaluates ? parseTemplate(text, within(node)) : plainText(text);
  const child = (value: JsonNode): Expression => jsonValue(value, evaluates);
  if (node.string !== undefined) return { ...string(node.string), origin };
  if (node.type === "array") return { kind: "tuple", items: node.items.map(child), origin };
  if (node.type !== "object") return { ...parseBare(node.raw), origin };
  const entries = node.entries.map(([key, value]) => ({ key: string(key), value: child(value) }));
  return { kind: "object", entries, origin };
}

/** All that a JSON string holds is reported at that string. */
const within = (node: JsonNode): ScanOptions => ({ file: { code: "invalid-module", locate: () => node.at } });
