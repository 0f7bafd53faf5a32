import { readFileSync } from "node:fs";
import { decodeText } from "../../../support/encoding";
import { UserError } from "../../../support/errors";
import { type JsonNode, readJson } from "../../../support/json";
import { COMMENT, properties, unpack } from "../json-blocks";
import { parseBare, parseFile, parseTemplate } from "../syntax/parse";
import type { ScanOptions } from "../syntax/scanner";
import { type Expression, type ParsedBlock, plainText } from "../syntax/tree";

/** The blocks that are read from JSON, each with how many labels are read. JSON itself doesn't tell. */
const TOP_BLOCKS = { terraform: 0, locals: 0, variable: 1, output: 1, module: 1 };
const RESOURCES = { resource: 1, data: 1, ephemeral: 1 };
const SETTINGS = { required_providers: 0, cloud: 0, backend: 1 };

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
    const found =
      types[type] === 0
        ? unpack(node, 0)
        : members(node).flatMap(([label, bodies]) => unpack(bodies, 0, [label]));
    return found.map(({ labels, body }) => ({
      type,
      labels,
      at: body.at,
      attributes: Object.hasOwn(RESOURCES, type) ? new Map() : jsonArguments(type, body),
      blocks: type === "terraform" ? jsonBlocks(body, SETTINGS) : [],
    }));
  });
}

const members = (node: JsonNode): [string, JsonNode][] =>
  properties(node).filter(([name]) => name !== COMMENT);

function jsonArguments(type: string, body: JsonNode): Map<string, Expression> {
  const isDeclaration = type === "variable" || type === "output";
  const attributes = new Map<string, Expression>();
  for (const [name, node] of members(body)) {
    // These are nested blocks, which may repeat.
    if (
      type === "terraform"
        ? name !== "required_version"
        : isDeclaration && /^(validation|precondition)$/.test(name)
    )
      continue;
    if (attributes.has(name))
      throw node.error("This argument is set twice.", "Remove one.", "invalid-module");
    const value =
      isDeclaration && name === "type" && node.string !== undefined
        ? parseBare(node.string, within(node))
        : jsonValue(node, type === "locals" || (type === "output" && name === "value"));
    attributes.set(name, value);
  }
  return attributes;
}

/** Terraform evaluates the strings and keys of some arguments, and takes those of the others as they are. */
function jsonValue(node: JsonNode, isEvaluated: boolean): Expression {
  const origin = { text: node.raw, at: node.at };
  const string = (text: string): Expression =>
    isEvaluated ? parseTemplate(text, within(node)) : plainText(text);
  const child = (value: JsonNode): Expression => jsonValue(value, isEvaluated);
  if (node.string !== undefined) return { ...string(node.string), origin };
  if (node.type === "array") return { kind: "tuple", items: node.items.map(child), origin };
  if (node.type !== "object") return { ...parseBare(node.raw), origin };
  const entries = node.entries.map(([key, value]) => ({ key: string(key), value: child(value) }));
  return { kind: "object", entries, origin };
}

/** All that a JSON string holds is reported at that string. */
const within = (node: JsonNode): ScanOptions => ({ file: { code: "invalid-module", locate: () => node.at } });
