import { parseHeredoc, parseLoopVariables, parseQuoted } from "./parse-template";
import { NAME, NEWLINE, type Scanner } from "./scanner";
import type { Entry, Expression, For, Operation, Traversal } from "./tree";

/** Binary operators, loosest first. */
const OPERATORS = [/\|\|/y, /&&/y, /[=!]=/y, /[<>]=?/y, /[+-]/y, /[*/%]/y];
const NUMBER = /\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const FOR = /for(?![\p{ID_Continue}-])/uy;
const IF = /if(?![\w-])/y;
const DOT = /\.(?!\.\.)/y;

export function parseExpression(scanner: Scanner): Expression {
  return scanner.withOrigin(() => parseConditional(scanner));
}

function parseConditional(scanner: Scanner): Expression {
  const condition = parseOperation(scanner, 0);
  if (!scanner.take("?")) return condition;
  return scanner.nested(() => {
    const yes = parseExpression(scanner);
    scanner.expect(":");
    return { kind: "conditional", condition, yes, no: parseExpression(scanner) };
  });
}

function parseOperation(scanner: Scanner, level: number): Expression {
  const pattern = OPERATORS[level];
  if (!pattern) return parseOperand(scanner);
  const first = parseOperation(scanner, level + 1);
  const rest: Operation["rest"] = [];
  for (let operator; (operator = scanner.take(pattern));)
    rest.push({ operator, operand: parseOperation(scanner, level + 1) });
  if (rest.length === 0) return first;
  if (first.kind === "operation" && first.level === level)
    return { ...first, rest: [...first.rest, ...rest] };
  return { kind: "operation", level, first, rest };
}

function parseOperand(scanner: Scanner): Expression {
  const operator = scanner.take("-") ?? scanner.take("!");
  if (operator) return { kind: "unary", operator, operand: scanner.nested(() => parseOperand(scanner)) };
  const source = parseTerm(scanner);
  const steps = parseSteps(scanner);
  return steps.length > 0 ? { kind: "traversal", source, steps } : source;
}

function parseSteps(scanner: Scanner): Traversal["steps"] {
  const steps: Traversal["steps"] = [];
  for (let afterSplat = false; ; afterSplat ||= steps.at(-1) === ".*") {
    if (scanner.take("[")) {
      steps.push(enclosed(scanner, "]", () => (scanner.take("*") ? "[*]" : parseExpression(scanner))));
    } else if (scanner.take(DOT)) {
      const index = scanner.take(/\d+/y);
      // After `.*`, `.0` indexes each element while `[0]` indexes the result.
      if (index && !afterSplat) steps.push({ kind: "number", text: index });
      else steps.push(`.${index ?? scanner.take("*") ?? scanner.expect(NAME, "an attribute's name")}`);
    } else return steps;
  }
}

function parseTerm(scanner: Scanner): Expression {
  if (scanner.take('"')) return parseQuoted(scanner, parseExpression);
  if (scanner.take("<<")) return parseHeredoc(scanner, parseExpression);
  if (scanner.take("(")) return enclosed(scanner, ")", () => parseExpression(scanner));
  if (scanner.take("[")) return scanner.nested(() => parseTuple(scanner), false);
  if (scanner.take("{")) return parseObject(scanner);
  const number = scanner.take(NUMBER);
  if (number) return { kind: "number", text: number };

  const hint = scanner.options.file ? "" : " (write a literal ${ as $${)";
  let name = scanner.expect(NAME, `an expression${hint}`);
  while (scanner.take("::")) name += `::${scanner.expect(NAME, "a function's name")}`;
  if (!(name.includes("::") ? scanner.expect("(") : scanner.take("("))) return { kind: "name", text: name };
  return scanner.nested(() => ({ kind: "call", name, ...parseItems(scanner, ")") }), false);
}

function enclosed<T>(scanner: Scanner, closer: string, read: () => T): T {
  return scanner.nested(() => {
    const result = read();
    scanner.expect(closer);
    return result;
  }, false);
}

function parseItems(scanner: Scanner, closer: string): { items: Expression[]; spread: boolean } {
  const items: Expression[] = [];
  while (!scanner.take(closer)) {
    items.push(parseExpression(scanner));
    if (scanner.take(",")) continue;
    const spread = closer === ")" && scanner.take("...") !== undefined;
    scanner.expect(closer, `"," or "${closer}"`);
    return { items, spread };
  }
  return { items, spread: false };
}

function parseTuple(scanner: Scanner): Expression {
  return scanner.take(FOR)
    ? parseFor(scanner, "]")
    : { kind: "tuple", items: parseItems(scanner, "]").items };
}

function parseObject(scanner: Scanner): Expression {
  const loop = scanner.nested(() => scanner.take(FOR) && parseFor(scanner, "}"), false);
  if (loop) return loop;
  return scanner.nested(() => {
    const entries: Entry[] = [];
    while (!scanner.take("}")) {
      if (scanner.take(NEWLINE)) continue;
      const start = scanner.position;
      const key = parseExpression(scanner);
      const naked = key.kind === "name" && scanner.source.startsWith(key.text, start);
      scanner.expect(/[=:]/y, '"="');
      entries.push({ key: naked ? key.text : key, value: parseExpression(scanner) });
      scanner.expect(/,|\r?\n|(?=\})/y, '"," or "}"');
    }
    return { kind: "object", entries };
  }, true);
}

function parseFor(scanner: Scanner, closer: string): For {
  const variables = parseLoopVariables(scanner);
  const collection = parseExpression(scanner);
  scanner.expect(":");
  const key = closer === "}" ? parseExpression(scanner) : undefined;
  if (key) scanner.expect("=>");
  const value = parseExpression(scanner);
  const grouped = key !== undefined && scanner.take("...") !== undefined;
  const condition = scanner.take(IF) ? parseExpression(scanner) : undefined;
  scanner.expect(closer);
  return { kind: "for", variables, collection, key, value, grouped, condition };
}
