import { parse, TomlError } from "smol-toml";
import { type Position, UserError } from "../../../support/errors";
import { LIMITS } from "../../site/limits";
import { readText } from "../../site/read";

export type Path = readonly (string | number)[];

export interface TomlFile {
  readonly data: Record<string, unknown>;
  readonly length: number;
  /** Where the value at `path` is written, or else the closest one that holds it. */
  readonly at: (path: Path) => Position;
}

// An unclosed string is one token too, or each of its quotes would start a new search.
const STRING = String.raw`"""(?:[^\\]|\\[^])*?(?:"{3,5}|$)|'''[^]*?(?:'{3,5}|$)|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?`;
const TOKEN = new RegExp(String.raw`${STRING}|#.*|[\w-]+|\n|\S`, "g");

export function readToml(file: string): TomlFile {
  const text = readText(file, "worker.conf");
  const lines = indexLines(text, file);
  const at = (path: Path): Position => {
    const line = lines.get(path.join("\0"));
    return line === undefined && path.length > 0 ? at(path.slice(0, -1)) : { file, line };
  };
  try {
    return { data: parse(text, { maxDepth: LIMITS.depth }), length: text.length, at };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the parser's message quotes the file, passwords and all.
    const reason = error.message.replace(/^[^:]*: |\n[^]*/g, "");
    throw new UserError({
      message: `This is not valid TOML: ${reason.replace(/\.$/, "")}.`,
      fix: "Correct it, and import again.",
      at: { file, line: error.line, column: error.column },
    });
  }
}

/** The parser keeps no positions, so this finds the line of each table header and key, by path. */
function indexLines(text: string, file: string): Map<string, number> {
  const lines = new Map<string, number>();
  const lastIndex = new Map<string, number>();
  let table: Path = [];
  for (const { tokens, line } of statements(text)) {
    const isHeader = tokens[0] === "[";
    const keys = (isHeader ? tokens : tokens.slice(0, Math.max(0, tokens.indexOf("="))))
      .filter((token) => !/^[[\].]$/.test(token))
      .map((token) => token.replace(/^["']|["']$/g, ""));
    if (keys.length > LIMITS.depth) {
      const message = `Tables are nested deeper than the limit of ${LIMITS.depth} levels.`;
      throw new UserError({ message, fix: "Flatten them.", at: { file, line } });
    }
    const path = isHeader ? [] : [...table];
    keys.forEach((key, depth) => {
      path.push(key);
      const id = path.join("\0");
      if (!lines.has(id)) lines.set(id, line);
      const appends = isHeader && tokens[1] === "[" && depth === keys.length - 1;
      if (appends) lastIndex.set(id, (lastIndex.get(id) ?? -1) + 1);
      const index = lastIndex.get(id);
      if (index !== undefined) path.push(index);
      if (appends) lines.set(path.join("\0"), line);
    });
    if (isHeader) table = path;
  }
  return lines;
}

function* statements(text: string): Generator<{ tokens: string[]; line: number }> {
  let tokens: string[] = [];
  let [line, start, depth] = [1, 1, 0];
  for (const [token] of `${text}\n`.matchAll(TOKEN)) {
    line += token.split("\n").length - 1;
    if (token === "[" || token === "{") depth++;
    if (token === "]" || token === "}") depth--;
    if (token === "\n" && depth === 0) {
      if (tokens.length > 0) yield { tokens, line: start };
      [tokens, start] = [[], line];
    } else if (!token.startsWith("#")) tokens.push(token);
  }
}
