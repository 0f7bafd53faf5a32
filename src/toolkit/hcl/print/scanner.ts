import { MAX_DEPTH, PrintError } from "./model";

export const NAME = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy;
const SPACE = /[ \t]+/y;
const NEWLINE = /\r?\n/y;
const COMMENT = /(?:#|\/\/)([^\n]*)|\/\*([^]*?)\*\//y;

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH)
    throw new PrintError(`The value nests more than ${MAX_DEPTH} levels deep. Move a part of it to a local.`);
}

/** A position in native syntax. Patterns must be sticky. */
export class Scanner {
  position = 0;
  /** Directly inside an object, a newline ends an entry; elsewhere it is a space. */
  private newlinesCount = false;

  constructor(
    readonly source: string,
    private depth: number,
    private readonly comments: string[],
  ) {}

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
    checkDepth(++this.depth);
    this.newlinesCount = newlinesCount;
    const result = read();
    this.newlinesCount = outer;
    this.depth--;
    return result;
  }

  fail(problem: string): never {
    const near = this.source.slice(Math.max(0, this.position - 30), this.position + 20);
    throw new PrintError(`${problem} at character ${this.position + 1}, near ${JSON.stringify(near)}.`);
  }

  private skipSpace(): void {
    while (!this.done && " \t\r\n#/".includes(this.source.charAt(this.position))) {
      if (this.match(SPACE) ?? (!this.newlinesCount && this.match(NEWLINE))) continue;
      const comment = this.match(COMMENT);
      if (!comment) return;
      this.comments.push((comment[1] ?? comment[2] ?? "").trim());
    }
  }
}
