// The parser is our own because values must stay exact. Terraform reads a JSON string as a bare template, which
// neither hcl2json nor tree-sitter's grammar has an entry point for, and neither decodes `~` or escapes.
import type { ErrorCode } from "../../../support/error-codes";
import { placeOf, type Position } from "../../../support/errors";
import { parseExpression } from "./parse-expression";
import { parseJsonTemplate, parseQuoted } from "./parse-template";
import { NAME, NEWLINE, type ScanOptions, Scanner } from "./scanner";
import { type Body, type Expression, type ParsedBlock, textOf } from "./tree";

/** Parses a JSON string as Terraform evaluates it: as a template. */
export function parseTemplate(text: string, options: ScanOptions = {}): Expression {
  return parseJsonTemplate(new Scanner(text, options), parseExpression);
}

/** Parses text that is one expression in native syntax, such as a type or an address. */
export function parseBare(text: string, options: ScanOptions = {}): Expression {
  const scanner = new Scanner(text, options);
  const node = parseExpression(scanner);
  scanner.expect(/$/y, "the end of the expression");
  return node;
}

/** Parses a file in native syntax. A mistake is a `UserError` with this code. */
export function parseFile(file: string, text: string, code: ErrorCode): Body {
  const locate = locator(file, text);
  const scanner = new Scanner(`${text}\n`, { file: { code, locate } });
  return scanner.nested(() => parseBody(scanner, locate), true);
}

/** The items up to the end of the block that starts at `opened`, or of the file. */
function parseBody(scanner: Scanner, locate: (offset: number) => Position, opened?: Position): Body {
  const attributes = new Map<string, Expression>();
  const blocks: ParsedBlock[] = [];
  for (;;) {
    if (scanner.take(NEWLINE)) continue;
    if (opened ? scanner.take("}") : scanner.done) return { attributes, blocks };
    if (scanner.done) scanner.fail('This block has no closing "}"', opened);
    const at = locate(scanner.position);
    const name = scanner.expect(NAME, "the name of an argument or a block");
    if (scanner.take("=")) {
      const first = attributes.get(name)?.origin;
      if (first) scanner.fail(`"${name}" is already set at ${placeOf(first.at)}. Remove one of them`, at);
      attributes.set(name, parseExpression(scanner));
    } else {
      const labels = parseLabels(scanner);
      blocks.push({ type: name, labels, at, ...scanner.nested(() => parseBody(scanner, locate, at)) });
    }
    scanner.expect(/\r?\n|(?=\})/y, "a new line, since two items can't share a line");
  }
}

/** The labels of a block, and its opening brace. */
function parseLabels(scanner: Scanner): string[] {
  const labels: string[] = [];
  while (!scanner.take("{")) {
    const label = scanner.take('"')
      ? textOf(parseQuoted(scanner, parseExpression))
      : scanner.expect(NAME, labels.length > 0 ? 'a label or "{"' : '"=", a label or "{"');
    labels.push(label ?? scanner.fail("A label must be plain text"));
  }
  return labels;
}

/** Returns what gives the line and column of offsets, which must come in ascending order. */
function locator(file: string, text: string): (offset: number) => Position {
  let [line, lineStart, lineEnd] = [1, 0, text.indexOf("\n")];
  return (offset) => {
    for (; lineEnd >= 0 && lineEnd < offset; line++) {
      lineStart = lineEnd + 1;
      lineEnd = text.indexOf("\n", lineStart);
    }
    return { file, line, column: offset - lineStart + 1 };
  };
}
