import { createColors } from "picocolors";
import { describeCounts } from "./counts";
import type { AppSections, DiffLine, Review, Sign, StackReview } from "./model";
import { resourceHeading, type Section, sections, stackSummary, title, withNote } from "./outline";

type Colors = ReturnType<typeof createColors>;
type Style = (text: string) => string;

/** The report for a terminal or a log. It ends with the verdict too, where a prompt will follow. */
export function renderText(review: Review, app: AppSections, color: boolean): string {
  const colors = createColors(color);
  const { level, text } = review.verdict;
  const tint = { danger: colors.red, caution: colors.yellow, routine: colors.green, unchanged: colors.green }[
    level
  ];
  const counts = describeCounts(review.counts);
  const verdict = [colors.bold(tint(text)), ...(counts ? [`${counts}.`] : [])];
  const details = review.stacks
    .filter(({ status }) => status === "changed")
    .flatMap((stack) => stackDetails(stack, colors));

  const paragraphs = [
    [colors.bold(`${title(review)} ${review.stage}`), ...verdict],
    ...sections(review, app).map((section) => sectionLines(section, colors)),
    ...(review.stacks.length > 0 ? [stackTable(review.stacks, colors)] : []),
    ...details,
    ...(details.length > 0 ? [verdict] : []),
  ];
  return `${paragraphs.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

function sectionLines({ title: heading, tone, entries }: Section, colors: Colors): string[] {
  const tint = { danger: colors.red, caution: colors.yellow, plain: String }[tone];
  return [
    colors.bold(tint(heading)),
    ...entries.flatMap(({ label, stack, address, text, details = [], steps = [], snippets = [] }) => [
      `  ${[label && tint(`[${label}]`), stack && `${stack}:`, address && colors.bold(address), text].filter(Boolean).join(" ")}`,
      ...details.map((detail) => `    ${detail}`),
      ...[...steps, ...snippets.flatMap(({ lines }) => lines)].map((line) => `      ${line}`),
    ]),
  ];
}

function stackTable(stacks: readonly StackReview[], colors: Colors): string[] {
  const width = Math.max(0, ...stacks.map(({ name }) => name.length));
  const tints = { changed: String, unchanged: colors.dim, blocked: colors.yellow };
  return [
    colors.bold("Stacks"),
    ...stacks.map((stack) => {
      const needs = stack.dependencies.length > 0 ? colors.dim(`  <- ${stack.dependencies.join(", ")}`) : "";
      return `  ${stack.name.padEnd(width)}  ${tints[stack.status](stackSummary(stack))}${needs}`;
    }),
  ];
}

function stackDetails(stack: StackReview, colors: Colors): string[][] {
  const body = (lines: readonly DiffLine[]): string[] => lines.map((line) => diffLine(line, colors));
  return [
    [colors.bold(colors.underline(`${stack.name}: ${stackSummary(stack)}`))],
    ...stack.changes.map((change) => [
      `${signStyle(change.sign, colors)(change.sign.padStart(3))} ${colors.bold(resourceHeading(change))}`,
      ...body(change.lines),
    ]),
    ...(stack.outputs.length > 0 ? [[`    ${colors.bold("Outputs")}`, ...body(stack.outputs)]] : []),
  ];
}

function diffLine(line: DiffLine, colors: Colors): string {
  const { sign, depth, note } = line;
  const text = withNote(line, note?.startsWith("forces") ? colors.red : colors.dim);
  return `${" ".repeat(6 + 4 * depth)}${signStyle(sign, colors)(sign || " ")} ${text}`;
}

function signStyle(sign: Sign, { green, yellow, red }: Colors): Style {
  return { "+": green, "~": yellow, "-": red, "-/+": red, "+/-": red, ".": yellow, "": String }[sign];
}
