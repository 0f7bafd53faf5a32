import { describeCounts } from "./counts";
import { code, fence, htmlCode, mermaidText, prose } from "./markdown-syntax";
import type { AppSections, DiffLine, Entry, Review, StackReview } from "./model";
import { resourceHeading, type Section, sections, stackSummary, title, withNote } from "./outline";
import { plural, series } from "../../support/wording";

/** GitHub takes 65,536 characters. The rest is for whoever posts the comment to add a marker or a link. */
const MAX_CHARACTERS = 65_000;
const MAX_DRAWN_STACKS = 30;
const ALERTS = { danger: "CAUTION", caution: "WARNING", routine: "NOTE", unchanged: "TIP" };

/** How many are shown: lines of a resource, resources of a stack, stacks, and entries of a section. */
interface Limits {
  readonly lines: number;
  readonly resources: number;
  readonly stacks: number;
  readonly entries: number;
}

const ALL: Limits = { lines: Infinity, resources: Infinity, stacks: Infinity, entries: Infinity };
const NO_CHANGES: Limits = { ...ALL, lines: 0, resources: 0, stacks: 0 };
/** Tried in order, so that detail goes before anything that the report leads with. */
const ATTEMPTS: readonly Limits[] = [
  ...[Infinity, 200, 100, 50, 25, 12, 6, 0].map((lines) => ({ ...ALL, lines })),
  ...[200, 50, 10].map((resources) => ({ ...ALL, lines: 0, resources })),
  ...[Infinity, 200, 50, 10, 3, 1].map((entries) => ({ ...NO_CHANGES, entries })),
];

/** The report as a comment on a pull request, or as one stage's share of it. */
export function renderMarkdown(review: Review, app: AppSections, maxCharacters = MAX_CHARACTERS): string {
  for (const limits of ATTEMPTS) {
    const markdown = render(review, app, limits);
    if (markdown.length <= maxCharacters) return markdown;
  }
  return `${[...opening(review), "_All else is left out to fit. The other reports are not shortened._"].join("\n\n")}\n`;
}

function opening(review: Review): string[] {
  const counts = describeCounts(review.counts);
  // GitHub reads what stands between two dollar signs as a formula.
  return [
    `## ${title(review)} ${code(review.stage)}`,
    `> [!${ALERTS[review.verdict.level]}]\n> **${review.verdict.text.replaceAll("$", "\\$")}**${counts && `\n> ${counts}.`}`,
  ];
}

function render(review: Review, app: AppSections, limits: Limits): string {
  const changed = review.stacks.filter(({ status }) => status === "changed");
  const isDrawn = limits.stacks > 0 && review.stacks.length > 0 && review.stacks.length <= MAX_DRAWN_STACKS;
  const blocks = [
    ...opening(review),
    ...sections(review, app).map((section) => sectionBlock(section, limits.entries)),
    ...(isDrawn ? ["### Stacks", drawing(review.stacks)] : []),
    ...changed.slice(0, limits.stacks).map((stack) => stackBlock(stack, limits)),
    ...omissions(changed, limits),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function sectionBlock({ title: heading, entries }: Section, limit: number): string {
  const rest = entries.length > limit ? [`- _and ${entries.length - limit} more, left out to fit_`] : [];
  return [`### ${heading}`, "", ...entries.slice(0, limit).flatMap(entryLines), ...rest].join("\n");
}

function entryLines({ label, stack, address, text, details = [], steps, snippets = [] }: Entry): string[] {
  const parts = [label && `**${label}**`, stack && `${code(stack)}:`, address && code(address), prose(text)];
  return [
    `- ${parts.filter(Boolean).join(" ")}`,
    ...details.map((detail) => `  - ${prose(detail)}`),
    ...(steps ? ["", fence("sh", steps), ""] : []),
    ...snippets.flatMap(({ language, lines }) => ["", fence(language, lines), ""]),
  ];
}

function drawing(stacks: readonly StackReview[]): string {
  const ids = new Map(stacks.map(({ name }, index) => [name, `s${index}`]));
  return fence("mermaid", [
    "flowchart LR",
    ...stacks.map(
      (stack, index) =>
        `  s${index}["${mermaidText(stack.name)}<br>${mermaidText(stackSummary(stack))}"]:::${stack.status}`,
    ),
    ...stacks.flatMap(({ dependencies }, index) =>
      dependencies.filter((name) => ids.has(name)).map((name) => `  ${ids.get(name)} --> s${index}`),
    ),
    "  classDef changed stroke:#bf8700,stroke-width:3px",
    "  classDef blocked stroke:#cf222e,stroke-width:3px,stroke-dasharray:5",
    "  classDef unchanged stroke:#8c959f",
  ]);
}

function stackBlock(stack: StackReview, limits: Limits): string {
  const body = (lines: readonly DiffLine[]): string[] => [
    ...lines.slice(0, limits.lines).map(diffLine),
    ...(limits.lines > 0 && lines.length > limits.lines
      ? [`      # (${plural(lines.length - limits.lines, "line")} left out to fit)`]
      : []),
  ];
  const paragraphs = [
    ...stack.changes
      .slice(0, limits.resources)
      .map((change) => [`${change.sign || "#"} ${resourceHeading(change)}`, ...body(change.lines)]),
    ...(stack.outputs.length > 0 ? [["# Outputs", ...body(stack.outputs)]] : []),
  ];
  const lines = paragraphs.flatMap((paragraph, index) =>
    index > 0 && limits.lines > 0 ? ["", ...paragraph] : paragraph,
  );
  const summary = `<summary>${htmlCode(stack.name)}: ${stackSummary(stack)}</summary>`;
  return `<details>${summary}\n\n${fence("diff", lines)}\n\n</details>`;
}

/** GitHub colours a line by its first character. */
function diffLine(line: DiffLine): string {
  return `${line.sign || " "}${" ".repeat(5 + 4 * line.depth)}${withNote(line)}`;
}

function omissions(stacks: readonly StackReview[], limits: Limits): string[] {
  const excess = (length: number, limit: number): number => Math.max(0, length - limit);
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  const resources = sum(stacks.map(({ changes }) => excess(changes.length, limits.resources)));
  const lines = sum(
    stacks
      .flatMap(({ changes, outputs }) => [...changes.map((change) => change.lines), outputs])
      .map(({ length }) => excess(length, limits.lines)),
  );
  const parts = [
    resources > 0 && plural(resources, "changed resource"),
    lines > 0 && `${plural(lines, "line")} of detail`,
    limits.stacks === 0 && "the drawing",
  ].filter((part) => part !== false);
  return parts.length > 0
    ? [
        `_Left out to fit GitHub's limit: ${series(parts)}. The text, HTML and JSON reports are not shortened._`,
      ]
    : [];
}
