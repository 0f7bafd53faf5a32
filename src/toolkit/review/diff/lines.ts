import type { DiffLine } from "../model";
import { plural } from "../../../support/wording";
import { align } from "./align";

const CONTEXT = 3;
const MAX_LINES = 1000;
export const MAX_WIDTH = 400;
const PIECES = new RegExp(`[^]{1,${MAX_WIDTH}}`, "gu");

export function hidden(count: number, noun: string, depth: number): DiffLine[] {
  return count > 0
    ? [{ sign: "", depth, text: "", note: `(${plural(count, `unchanged ${noun}`)} hidden)` }]
    : [];
}

export function bounded(lines: DiffLine[], depth: number): DiffLine[] {
  if (lines.length <= MAX_LINES) return lines;
  const note = `(${plural(lines.length - MAX_LINES, "more line")} of this value left out)`;
  return [...lines.slice(0, MAX_LINES), { sign: "", depth, text: "", note }];
}

/** A long line is folded, not cut, so that a change near its end still shows. */
function split(text: string | undefined): string[] {
  return (text?.split("\n") ?? []).flatMap((line) => {
    const pieces = line.match(PIECES) ?? [""];
    return pieces.map((piece, index) => (index < pieces.length - 1 ? `${piece}↩` : piece));
  });
}

/** The changed lines of two texts, with some context. An absent side makes every line added or removed. */
export function diffText(before: string | undefined, after: string | undefined, depth: number): DiffLine[] {
  const allEndInNewline = [before, after].every((text) => text?.endsWith("\n") ?? true);
  const linesOf = (text: string | undefined): string[] => split(allEndInNewline ? text?.slice(0, -1) : text);
  const signed = (sign: DiffLine["sign"], texts: readonly string[]): DiffLine[] =>
    texts.map((text) => ({ sign, depth, text }));

  const runs = align(linesOf(before), linesOf(after), String);
  const lines = runs.flatMap((run, index) => {
    if (!("kept" in run)) return [...signed("-", run.removed), ...signed("+", run.added)];
    const leading = index === 0 ? 0 : CONTEXT;
    const trailing = index === runs.length - 1 ? 0 : CONTEXT;
    const skipped = run.kept.length - leading - trailing;
    if (skipped < 2) return signed("", run.kept);
    return [
      ...signed("", run.kept.slice(0, leading)),
      ...hidden(skipped, "line", depth),
      ...signed("", run.kept.slice(leading + skipped)),
    ];
  });
  return bounded(lines, depth);
}
