import type { ErrorCode } from "../../../support/error-codes";
import { type Position, UserError } from "../../../support/errors";
import type { Expression } from "./tree";

/** How deep values, expressions and blocks may nest. */
export const MAX_DEPTH = 200;
const TOO_DEEP = `This nests more than ${MAX_DEPTH} levels deep. Move a part of it to a local value`;

export const NAME = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy;
export const NEWLINE = /\r?\n/y;
const SPACE = /[ \t]+/y;
const COMMENT = /(?:#|\/\/)([^\n]*)|\/\*([^]*?)\*\//y;

/** Something that native syntax cannot express. `path` is that of the attribute which holds it. */
export class HclError extends Error {
  constructor(
    message: string,
    readonly path = "",
  ) {
    super(message);
  }
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new HclError(`${TOO_DEEP}.`);
}

export interface ScanOptions {
  /** How deep the text itself is nested. */
  readonly depth?: number;
  /** Collects the comments in the text. */
  readonly comments?: string[];
  /**
   * For text from a user's file: each expression gets its `origin`, and a mistake is a `UserError` with this code
   * instead of an `HclError`. `locate` is asked for offsets in ascending order.
   */
  readonly file?: { readonly code: ErrorCode; readonly locate: (offset: number) => Position };
}

/** A position in native syntax. Patterns must be sticky. */
export class Scanner {
  position = 0;
  private depth: number;
  /** Directly inside an object or a block, a newline ends an entry; elsewhere it is a space. */
  private newlinesCount = false;
  /** The last run of spaces and comments that was skipped. */
  private spaceStart = 0;
  private spaceEnd = 0;

  constructor(
    readonly source: string,
    readonly options: ScanOptions,
  ) {
    this.depth = options.depth ?? 0;
  }

  get done(): boolean {
    return this.position >= this.source.length;
  }

  /** Reads a pattern right here. */
  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.position;
    const found = pattern.exec(this.source) ?? undefined;
    if (found) this.position = pattern.lastIndex;
    return found;
  }

  /** Reads the next token, if it is this one. */
  take(token: string | RegExp): string | undefined {
    this.skipSpace();
    if (typeof token !== "string") return this.match(token)?.[0];
    if (!this.source.startsWith(token, this.position)) return undefined;
    this.position += token.length;
    return token;
  }

  expect(token: string | RegExp, what = `"${String(token)}"`): string {
    return this.take(token) ?? this.fail(`Expected ${what}`);
  }

  nested<T>(read: () => T, newlinesCount = this.newlinesCount): T {
    const outer = this.newlinesCount;
    if (++this.depth > MAX_DEPTH) this.fail(TOO_DEEP);
    this.newlinesCount = newlinesCount;
    const result = read();
    this.newlinesCount = outer;
    this.depth--;
    return result;
  }

  /** Reads an expression, and notes where a file has it. */
  withOrigin(read: () => Expression): Expression {
    if (!this.options.file) return read();
    this.skipSpace();
    const start = this.position;
    const at = this.options.file.locate(start);
    const node = read();
    this.skipSpace();
    return { ...node, origin: { text: this.source.slice(start, this.spaceStart), at } };
  }

  fail(problem: string, at?: Position): never {
    const { file } = this.options;
    if (file)
      throw new UserError(file.code, { message: `${problem}.`, at: at ?? file.locate(this.position) });
    const near = this.source.slice(Math.max(0, this.position - 30), this.position + 20);
    throw new HclError(`${problem} at character ${this.position + 1}, near ${JSON.stringify(near)}.`);
  }

  private skipSpace(): void {
    if (this.position !== this.spaceEnd) this.spaceStart = this.position;
    while (!this.done && " \t\r\n#/".includes(this.source.charAt(this.position))) {
      if (this.match(SPACE) ?? (!this.newlinesCount && this.match(NEWLINE))) continue;
      const comment = this.match(COMMENT);
      if (!comment) break;
      this.options.comments?.push((comment[1] ?? comment[2] ?? "").trim());
    }
    this.spaceEnd = this.position;
  }
}
