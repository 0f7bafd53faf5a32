import { Composer, type CST, type ErrorCode, Lexer, LineCounter, type ParsedNode, Parser } from "yaml";
import { type Position, type Problem, UserError } from "../../../support/errors";
import { LIMITS } from "../limits";

export interface Syntax {
  readonly root: ParsedNode | null;
  readonly position: (offset: number) => Position;
}

export const TOO_DEEP: Problem = {
  message: `Values are nested deeper than the limit of ${LIMITS.depth} levels.`,
  fix: "Check the brackets and the indentation.",
};

const QUOTE_IT = "Put the value in single quotes.";
const MISALIGNED = "Line the key up with its siblings, and quote a value that holds a colon and a space.";

// The parser's own messages quote the source, which may hold a password.
const EXPLANATIONS: Partial<Record<ErrorCode, readonly [message: string, fix: string]>> = {
  BAD_INDENT: [
    "The indentation is uneven, or a bracket is still open.",
    "Line the key up, or close the bracket.",
  ],
  BAD_DQ_ESCAPE: ["This is not a valid backslash escape.", QUOTE_IT],
  BAD_SCALAR_START: ["A value cannot start with this character.", QUOTE_IT],
  TAG_RESOLVE_FAILED: ["A value that starts with ! is a YAML tag, and this one is unknown.", QUOTE_IT],
  BLOCK_AS_IMPLICIT_KEY: ["A key starts in the middle of another key's value.", MISALIGNED],
  MULTILINE_IMPLICIT_KEY: ["A key runs over several lines.", "Put a colon and a space after each key."],
  MISSING_CHAR: ["A quote, bracket, comma, colon or space is missing here.", "Add it."],
};
const UNEXPECTED = ["This is not valid YAML.", "Check the indentation, quotes and brackets."] as const;

// The parser reports these further on, and as other errors.
const PASTE_MISTAKES: readonly (readonly [RegExp, message: string, fix: string])[] = [
  [/^```/dgm, "This is a Markdown code fence.", "Remove the line."],
  [/^ *(\t)[\t ]*[^\s#]/dgm, "A tab indents this line.", "Indent with spaces."],
  [
    /^(?: *| *[\w.-]+:| *-)([\u00a0\u2007\u202f\u3000])/dgm,
    "This is a non-breaking or wide space.",
    "Type a plain space.",
  ],
];

function pasteMistakes(text: string, position: Syntax["position"]): Problem[] {
  return PASTE_MISTAKES.flatMap(([pattern, message, fix]) =>
    [...text.matchAll(pattern)].map(({ index, indices }) => ({
      message,
      fix,
      at: position(indices?.[1]?.[0] ?? index),
    })),
  );
}

/** Parses one YAML document, or throws all of its syntax errors. */
export function parseSyntax(text: string, file: string): Syntax {
  const lines = new LineCounter();
  const position = (offset: number): Position => {
    const { line, col } = lines.linePos(offset);
    return { file, line, column: col };
  };

  // Duplicates and merge keys are left to the tree, which knows both places and takes linear time.
  const composer = new Composer({
    schema: "failsafe",
    uniqueKeys: false,
    merge: false,
    resolveKnownTags: false,
  });
  const documents = [...composer.compose(tokenize(text, lines, position), true)];
  const errors = documents.flatMap(({ errors, warnings }) => [
    ...errors,
    ...warnings.filter(
      ({ code, pos }) => code === "TAG_RESOLVE_FAILED" && !text.startsWith("!!", pos[0]), // !!int is harmless.
    ),
  ]);
  const problems = new Map<number | undefined, Problem>();
  for (const { code, pos } of errors) {
    const [message, fix] = EXPLANATIONS[code] ?? UNEXPECTED;
    const at = position(pos[0]);
    // One mistake causes several errors on its line.
    if (!problems.has(at.line)) problems.set(at.line, { message, fix, at });
  }
  if (problems.size > 0) {
    const causes = pasteMistakes(text, position);
    throw new UserError(
      "invalid-site",
      (causes.length > 0 ? causes : [...problems.values()]).slice(0, LIMITS.problemsShown),
    );
  }

  const [first, second] = documents.filter(
    ({ contents }) => contents && contents.range[1] > contents.range[0],
  );
  if (second) {
    throw new UserError("invalid-site", {
      message: "A second YAML document starts here.",
      fix: "Remove the --- line: a site file is one document.",
      at: position(second.range[0]),
    });
  }
  return { root: first?.contents ?? null, position };
}

/** Drives the parser by hand, to stop at a flood of errors, and at deep nesting before anything recurses. */
function* tokenize(text: string, lines: LineCounter, position: Syntax["position"]): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let errors = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === "error" && ++errors > LIMITS.problemsShown) return;
      yield token;
    }
    // The stack also holds the document and the current scalar.
    if (parser.stack.length > LIMITS.depth + 2)
      throw new UserError("too-large", { ...TOO_DEEP, at: position(parser.offset) });
  }
  yield* parser.end();
}
