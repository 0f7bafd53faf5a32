import { readFileSync, statSync } from "node:fs";
import { type Node, type ParseError, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { decodeText } from "./encoding";
import type { ErrorCode } from "./error-codes";
import { type Position, UserError } from "./errors";

const MAX_MEGABYTES = 32;
const MAX_DEPTH = 100;

interface Source {
  readonly file: string;
  readonly text: string;
  /** The offset of each line, found when a position is first asked for. */
  lineStarts?: readonly number[];
}

/** A JSON value that knows its place. Repeated keys and the digits of numbers are kept. */
export class JsonNode {
  constructor(
    private readonly source: Source,
    private readonly node: Node,
    /** Such as `resource.aws_vpc.main.tags`; empty for the whole document. */
    readonly path: string,
  ) {}

  get type(): Node["type"] {
    return this.node.type;
  }

  /** The value as the file spells it. */
  get raw(): string {
    return this.source.text.slice(this.node.offset, this.node.offset + this.node.length);
  }

  get string(): string | undefined {
    return this.type === "string" ? (this.node.value as string) : undefined;
  }

  get at(): Position {
    const { offset } = this.node.parent?.type === "property" ? this.node.parent : this.node;
    return position(this.source, offset);
  }

  /** An array's elements; none for any other value. */
  get items(): JsonNode[] {
    const children = this.type === "array" ? (this.node.children ?? []) : [];
    return children.map((child, index) => new JsonNode(this.source, child, `${this.path}[${index}]`));
  }

  /** An object's properties in order; none for any other value. */
  get entries(): [string, JsonNode][] {
    const properties = this.type === "object" ? (this.node.children ?? []) : [];
    return properties.map((property) => {
      const [key, value] = property.children as [Node, Node];
      const name = key.value as string;
      return [name, new JsonNode(this.source, value, this.path ? `${this.path}.${name}` : name)];
    });
  }

  get(name: string): JsonNode | undefined {
    return this.entries.find(([key]) => key === name)?.[1];
  }

  error(message: string, fix?: string, code: ErrorCode = "invalid-file"): UserError {
    return new UserError(code, {
      at: this.at,
      message: this.path ? `${this.path}: ${message}` : message,
      fix,
    });
  }
}

function position(source: Source, offset: number): Position {
  const starts = (source.lineStarts ??= [
    0,
    ...Array.from(source.text.matchAll(/\n/g), ({ index }) => index + 1),
  ]);
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return { file: source.file, line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
}

/** The parser recurses, so this stops it before the stack runs out. */
function limitDepth(source: Source): void {
  let depth = 0;
  const enter = (offset: number): void => {
    if (++depth > MAX_DEPTH)
      throw new UserError("too-large", {
        at: position(source, offset),
        message: `Values nest deeper than the limit of ${MAX_DEPTH} levels.`,
      });
  };
  const leave = (): void => void depth--;
  visit(source.text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
}

/** Reads a file of strict JSON. It must be UTF-8, since npm, cdktf and Terraform read the same files. */
export function readJson(file: string): JsonNode {
  if (statSync(file).size > MAX_MEGABYTES * 2 ** 20) {
    const message = `The file is larger than the limit of ${MAX_MEGABYTES} MB.`;
    throw new UserError("too-large", { message, at: { file } });
  }
  return parseJson({ file, text: decodeText(readFileSync(file), file, { encoding: "UTF-8" }) });
}

export function parseJson(source: Source): JsonNode {
  limitDepth(source);
  const errors: ParseError[] = [];
  const root = parseTree(source.text, errors, { disallowComments: true });
  const [first] = errors;
  if (root && !first) return new JsonNode(source, root, "");
  const reason = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&") : "value expected";
  throw new UserError("invalid-file", {
    at: position(source, first?.offset ?? 0),
    message: `This is not valid JSON (${reason.toLowerCase()}).`,
  });
}
