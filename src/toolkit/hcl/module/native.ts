import { readFileSync } from "node:fs";
import { Language, type Node, Parser } from "web-tree-sitter";
import { type Position, UserError } from "../../../support/errors";
import { childrenOf, positionOf, readExpression, type Source, textOf } from "./expression";
import { type Block, type BlockKind, type Expression, isResource, uniqueAttributes } from "./syntax";

let loading: Promise<Parser> | undefined;

export function loadParser(): Promise<Parser> {
  loading ??= Parser.init().then(async () => {
    // Given a path, the library would use import(), which jest does not provide.
    const grammar = readFileSync(
      require.resolve("@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm"),
    );
    return new Parser().setLanguage(await Language.load(new Uint8Array(grammar)));
  });
  return loading;
}

/** The interface's blocks in a `.tf` file. */
export async function readNativeFile(parser: Parser, source: Source): Promise<Block[]> {
  const blocks = withTree(parser, source.text, (root) =>
    childrenOf(root).flatMap((body) => {
      if (body.type !== "body") throw notABlock(positionOf(body, source));
      return itemsOf(body, source).flatMap((item) => readBlock(item, source));
    }),
  );
  if (!blocks) throw await syntaxError(source);
  return blocks;
}

/** The values in a `.tfvars` file. */
export async function readAssignments(parser: Parser, source: Source): Promise<Map<string, Expression>> {
  const pairs = withTree(parser, source.text, (root) =>
    childrenOf(root)
      .flatMap((body) => itemsOf(body, source))
      .map((item) => {
        if (item.type === "attribute") return readAttribute(item, source);
        const at = positionOf(item, source);
        throw new UserError({
          message: "A variable file holds only values.",
          fix: "Write NAME = VALUE.",
          at,
        });
      }),
  );
  if (!pairs) throw await syntaxError(source);
  return uniqueAttributes(pairs);
}

/** An expression that a JSON string holds, or undefined if the text is not one. */
export function parseExpression(parser: Parser, text: string, at: Position): Expression | undefined {
  const source = { file: at.file, text: `x = (${text}\n)`, within: at };
  return withTree(parser, source.text, (root) => {
    const [attribute, ...others] = childrenOf(root).flatMap(childrenOf);
    return attribute && others.length === 0 ? readAttribute(attribute, source)[1] : undefined;
  });
}

function withTree<T>(parser: Parser, text: string, read: (root: Node) => T): T | undefined {
  // The grammar lacks numbers such as 1e6. Digits of equal length stand in, and all text is cut from the original.
  const masked = text.replace(/(?<![\w.])\d+[eE][+-]?\d+/g, (number) => "0".repeat(number.length));
  parser.reset();
  // Recovery from an error is slow and its result unused, so the parser stops at the first.
  const tree = parser.parse(`${masked}\n`, null, { progressCallback: (state) => state.hasError });
  try {
    return tree && !tree.rootNode.hasError ? read(tree.rootNode) : undefined;
  } finally {
    tree?.delete();
  }
}

/** HashiCorp's parser is slow to start, but it knows the place and the reason. */
async function syntaxError({ file, text }: Source): Promise<UserError> {
  const { parse } = await import("@cdktf/hcl2json");
  const complaint = await parse("file", text).then(() => "", String);
  const [, line, column, summary, detail] =
    /file:(\d+),(\d+)[\d,-]*: (.*?); (.*?)(?: file:\d+,|, and \d+ other|\]?$)/m.exec(complaint) ?? [];
  return summary
    ? new UserError({
        message: `${summary}.`,
        fix: detail,
        at: { file, line: Number(line), column: Number(column) },
      })
    : new UserError({
        message: "This file cannot be read as HCL.",
        fix: "Run `terraform fmt` on it.",
        at: { file },
      });
}

function notABlock(at: Position): UserError {
  return new UserError({
    message: "Only blocks belong at the top of a file.",
    fix: "Move this into one.",
    at,
  });
}

/** The grammar ignores line ends, which HCL requires between items. */
function itemsOf(body: Node | undefined, source: Source): Node[] {
  const items = body ? childrenOf(body) : [];
  items.forEach((item, index) => {
    if (items[index - 1]?.endPosition.row === item.startPosition.row) {
      const at = positionOf(item, source);
      throw new UserError({ message: "Two items share a line.", fix: "Start a new line here.", at });
    }
  });
  return items;
}

function readBlock(node: Node, source: Source, parent?: BlockKind): Block[] {
  const at = positionOf(node, source);
  if (node.type !== "block") throw notABlock(at);
  const parts = childrenOf(node);
  const [kind, ...labels] = parts
    .filter(({ type }) => type === "identifier" || type === "string_lit")
    .map((part) => textOf(part, source).replace(/^"|"$/g, ""));
  if (!parent && isResource(kind))
    return [{ kind: "resource", name: labels[0] ?? "", attributes: new Map(), at }];
  const named = kind === "variable" || kind === "output" || kind === "module";
  if (!named && kind !== "locals" && kind !== "terraform" && kind !== "required_providers") return [];
  if ((kind === "required_providers") !== (parent === "terraform")) return [];
  if (labels.length !== (named ? 1 : 0)) {
    throw new UserError({ message: `A ${kind} block takes ${named ? "one name" : "no name"}.`, at });
  }
  const body = parts.find(({ type }) => type === "body");
  const items = itemsOf(body, source);
  const pairs = items.filter(({ type }) => type === "attribute").map((item) => readAttribute(item, source));
  const inner = kind === "terraform" ? items.filter(({ type }) => type === "block") : [];
  return [
    { kind, name: labels[0] ?? "", attributes: uniqueAttributes(pairs), at },
    ...inner.flatMap((item) => readBlock(item, source, kind)),
  ];
}

function readAttribute(node: Node, source: Source): [string, Expression] {
  const [name = node, value = node] = childrenOf(node);
  return [textOf(name, source), readExpression(value, source)];
}
