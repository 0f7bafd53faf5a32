import { NAME, NEWLINE, type Scanner } from "./scanner";
import { type Expression, type Part, type Tag, textOf } from "./tree";

type ReadExpression = (scanner: Scanner) => Expression;

const TAG = /([$%])\{(~?)/y;
const QUOTE = /"/y;
const QUOTED_TEXT = /\$\$\{|%%\{|[$%]|[^$%"\\\r\n]+/y;
const ESCAPE = /\\(?:([nrt"\\])|u([\da-fA-F]{4})|U([\da-fA-F]{8}))/y;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
/** HCL's own tokens, which matter because `~` trims one token only: at most a line. */
const LINE_TEXT = /(?:\$\$|%%)\{~?(?:\r?\n)?|[$%](?:[ \t-\r](?=\r?\n))?|[^$%\r\n]*\r?\n|[^$%\r\n]+/y;
const REST = /[^]+/y;
const LINE = /([^\n]*)\n/y;
const LEADING_SPACE = /^\p{White_Space}*/u;
const WHITE_SPACE = /\p{White_Space}/u;

/** A JSON string, which Terraform reads as a template with no quotes and no backslash escapes. */
export function parseJsonTemplate(scanner: Scanner, read: ReadExpression): Expression {
  scanner.match(/\uFEFF/y);
  // HCL's scanner gives up at a carriage return that ends no line, and takes the rest as text.
  const text = (): string => unescapeToken((scanner.match(LINE_TEXT) ?? scanner.match(REST))?.[0] ?? "");
  return assemble(
    scanner,
    readParts(scanner, read, text, () => scanner.done),
  );
}

/** What follows an opening quote. */
export function parseQuoted(scanner: Scanner, read: ReadExpression): Expression {
  const text = (): string => {
    let run = "";
    while (!["${", "%{"].some((tag) => scanner.source.startsWith(tag, scanner.position))) {
      const piece = scanner.match(QUOTED_TEXT)?.[0];
      if (piece !== undefined) run += unescapeToken(piece);
      else if (scanner.source[scanner.position] === '"') break;
      else run += readEscape(scanner);
    }
    return run;
  };
  return assemble(
    scanner,
    readParts(scanner, read, text, () => scanner.match(QUOTE) !== undefined),
  );
}

/** What follows `<<`. */
export function parseHeredoc(scanner: Scanner, read: ReadExpression): Expression {
  const indented = scanner.match(/-/y) !== undefined;
  const marker = scanner.match(NAME)?.[0];
  if (!marker || !scanner.match(NEWLINE)) scanner.fail("Expected a heredoc's delimiter and a newline");
  const ended = (): boolean => {
    const start = scanner.position;
    const last = scanner.source[start - 1] === "\n" && scanner.match(LINE)?.[1]?.trim() === marker;
    scanner.position = last ? scanner.position - 1 : start;
    return last;
  };
  const text = (): string =>
    unescapeToken(scanner.match(LINE_TEXT)?.[0] ?? scanner.fail(`Expected the heredoc's closing ${marker}`));
  const parts = readParts(scanner, read, text, ended);
  return assemble(scanner, indented ? dedent(parts) : parts);
}

/** The `key, value in` of a loop. */
export function parseLoopVariables(scanner: Scanner): string[] {
  const variables = [scanner.expect(NAME, "a variable's name")];
  if (scanner.take(",")) variables.push(scanner.expect(NAME, "a variable's name"));
  scanner.expect(/in(?![\w-])/y, '"in"');
  return variables;
}

/** Within one token HCL pairs `$` and `%` from the left, so `%%%{` stays as it is. */
const unescapeToken = (token: string): string =>
  token.replace(/\$\$\{?|%%\{?/g, (found) => (found.length === 3 ? found.slice(1) : found));

function readEscape(scanner: Scanner): string {
  if (scanner.done) scanner.fail("Expected a closing quote");
  if (scanner.source[scanner.position] !== "\\")
    scanner.fail("Terraform allows no line break in a quoted string: write \\n");
  const [, letter, short, long] =
    scanner.match(ESCAPE) ?? scanner.fail("Invalid escape: write a backslash as \\\\");
  if (letter) return ESCAPED[letter] ?? letter;
  const code = parseInt(short ?? long ?? "", 16);
  if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) scanner.fail("The escape names no character");
  return String.fromCodePoint(code);
}

function readParts(scanner: Scanner, read: ReadExpression, text: () => string, ended: () => boolean): Part[] {
  const parts: Part[] = [];
  let trimNext = false;
  while (!ended()) {
    const opening = scanner.match(TAG);
    if (!opening) {
      parts.push(trimNext ? text().replace(LEADING_SPACE, "") : text());
      trimNext = false;
      continue;
    }
    const previous = parts.at(-1);
    if (opening[2] && typeof previous === "string") parts[parts.length - 1] = trimEnd(previous);
    trimNext = scanner.nested(() => {
      parts.push(opening[1] === "$" ? { expression: read(scanner) } : readDirective(scanner, read));
      return scanner.expect(/~?\}/y, '"}"') === "~}";
    }, false);
  }
  return parts;
}

function trimEnd(text: string): string {
  let end = text.length;
  while (WHITE_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function readDirective(scanner: Scanner, read: ReadExpression): Tag {
  const directive = scanner.expect(
    /(?:if|else|endif|for|endfor)(?![\w-])/y,
    "if, else, endif, for or endfor (write a literal %{ as %%{)",
  );
  if (directive === "for")
    return { directive, variables: parseLoopVariables(scanner), expression: read(scanner) };
  return directive === "if" ? { directive, expression: read(scanner) } : { directive };
}

/** Removes the indentation that the lines of a `<<-` heredoc share. Blank lines keep theirs. */
function dedent(parts: Part[]): Part[] {
  const indents = parts.map((part, index) => {
    const previous = parts[index - 1] ?? "\n";
    if (typeof previous !== "string" || !previous.endsWith("\n")) return Infinity;
    if (typeof part !== "string") return 0;
    const indent = LEADING_SPACE.exec(part)?.[0] ?? "";
    return indent.endsWith("\n") ? Infinity : indent.length;
  });
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return parts.map((part, index) =>
    typeof part === "string" && indents[index] !== Infinity ? part.slice(shared) : part,
  );
}

function assemble(scanner: Scanner, raw: Part[]): Expression {
  checkDirectives(scanner, raw);
  const [only] = raw;
  // A lone interpolation yields its value as it is, not a string.
  if (raw.length === 1 && typeof only === "object" && only.expression) return only.expression;
  const parts: Part[] = [];
  for (const part of raw) {
    const text =
      typeof part === "string" ? part : !part.directive && part.expression && textOf(part.expression);
    const previous = parts.at(-1);
    if (typeof text !== "string") parts.push(part);
    else if (typeof previous === "string") parts[parts.length - 1] = previous + text;
    else if (text) parts.push(text);
  }
  return { kind: "template", parts };
}

function checkDirectives(scanner: Scanner, parts: Part[]): void {
  const closes: Record<string, string[]> = { else: ["if"], endif: ["if", "else"], endfor: ["for"] };
  const open: string[] = [];
  for (const part of parts) {
    if (typeof part === "string" || !part.directive) continue;
    if (closes[part.directive]?.includes(open.pop() ?? "") === false)
      scanner.fail(`Unexpected %{${part.directive}} in the template that ends`);
    if (!part.directive.startsWith("end")) open.push(part.directive);
  }
  if (open.length > 0) scanner.fail(`Expected %{${open.at(-1) === "for" ? "endfor" : "endif"}}`);
}
