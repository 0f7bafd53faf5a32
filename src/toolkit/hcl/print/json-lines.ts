// Where JSON that a string holds can be broken over lines. The pieces always add up to the string.
import type { Part } from "../syntax/tree";
import { inlineTag } from "./write-inline";

/** Deeper levels stay on one line, since their indentation would leave no room. */
const MAX_LEVELS = 24;
const JSON_STRING = /"[^"\\]*(?:\\[^][^"\\]*)*"/g;

export interface JsonLine {
  readonly depth: number;
  readonly parts: Part[];
}

/** Returns where each bracket closes, if the first one closes at the end. */
function closersOf(skeleton: string): Map<number, number> | undefined {
  const closers = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: bracket, index } of skeleton.matchAll(/[[\]{}]/g)) {
    if (bracket === "[" || bracket === "{") open.push(index);
    else closers.set(open.pop() ?? -1, index);
  }
  return !closers.has(-1) && closers.get(0) === skeleton.trimEnd().length - 1 ? closers : undefined;
}

/** Returns the parts that lie between two offsets of their text. No offset falls within a tag. */
function cutter(parts: readonly Part[], texts: readonly string[]): (start: number, end: number) => Part[] {
  let [index, offset] = [0, 0];
  return (start, end) => {
    const cut: Part[] = [];
    for (let part; offset < end && (part = parts[index]) !== undefined; index++) {
      cut.push(typeof part === "string" ? part.slice(Math.max(0, start - offset), end - offset) : part);
      const next = offset + (texts[index]?.length ?? 0);
      if (next > end) break;
      offset = next;
    }
    return cut;
  };
}

/** Breaks a list or an object, and each within it that is wider than `width`. Nothing when the text is no such JSON. */
export function jsonLines(parts: readonly Part[], width: number): JsonLine[] | undefined {
  if (parts.some((part) => typeof part === "object" && part.directive)) return undefined;
  const texts = parts.map((part) => (typeof part === "string" ? part : "_".repeat(inlineTag(part).length)));
  const text = texts.join("");
  if (!/^[[{]/.test(text)) return undefined;
  // The text's own layout, with all that is in quotes blanked out.
  const skeleton = text.replace(JSON_STRING, (quoted) => "_".repeat(quoted.length));
  const closers = closersOf(skeleton);
  if (!closers) return undefined;

  const cut = cutter(parts, texts);
  const lines: JsonLine[] = [];
  const afterSpace = (at: number): number =>
    at + (/^\s*/.exec(skeleton.slice(at, at + 200))?.[0].length ?? 0);
  const add = (start: number, end: number, depth: number): void => {
    const opener = start + skeleton.slice(start, end).search(/[[{]/);
    const closer = opener < start ? undefined : closers.get(opener);
    const fits = depth > 0 && end - start + 2 * depth <= width;
    let item = afterSpace(opener + 1);
    if (closer === undefined || fits || item === closer || depth >= MAX_LEVELS) {
      lines.push({ depth, parts: cut(start, end) });
      return;
    }
    lines.push({ depth, parts: cut(start, item) });
    for (let at = item; at < closer; at = (closers.get(at) ?? at) + 1) {
      if (skeleton[at] !== ",") continue;
      add(item, afterSpace(at + 1), depth + 1);
      item = afterSpace(at + 1);
    }
    if (item < closer) add(item, closer, depth + 1);
    lines.push({ depth, parts: cut(closer, end) });
  };
  add(0, text.length, 0);
  return lines.length > 3 ? lines : undefined;
}
