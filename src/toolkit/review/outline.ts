import { verbOf } from "../plan/findings";
import { COST_TITLE, costEntries } from "./cost";
import type {
  AppSections,
  DiffLine,
  Entry,
  ResourceReview,
  Review,
  ReviewedFinding,
  StackReview,
} from "./model";

/** The part of a report that comes before the changes, laid out once for text and for Markdown. */
export interface Section {
  readonly title: string;
  readonly tone: "danger" | "caution" | "plain";
  readonly entries: readonly Entry[];
}

const LABELS = { refuses: "error", warns: "warning", waived: "waived" };

export const title = ({ mode }: Review): string => (mode === "destroy" ? "Plan to destroy" : "Plan for");

export function sections(review: Review, app: AppSections): Section[] {
  const uncertain = (wanted: string): Entry[] =>
    review.uncertain
      .filter(({ certainty }) => certainty === wanted)
      .map(({ stack, reason }) => ({ stack, text: reason }));
  const isRefused = review.findings.some(({ status }) => status === "refuses");
  const all: Section[] = [
    { title: "Data at risk", tone: "danger", entries: review.dataAtRisk },
    { title: RENAMES_TITLE, tone: "caution", entries: renameEntries(review) },
    { title: "Outage", tone: "danger", entries: review.outages },
    { title: "Blocked: changes unknown", tone: "caution", entries: uncertain("blocked") },
    {
      title: "Previews: planned again before they are applied",
      tone: "plain",
      entries: uncertain("preview"),
    },
    { title: "Left out: neither planned nor changed", tone: "plain", entries: leftOutEntries(review) },
    { title: "Replacements", tone: "caution", entries: review.replacements },
    {
      title: "Wider access",
      tone: "caution",
      entries: review.access.map((each) => ({ ...each, label: each.public ? "public" : undefined })),
    },
    { title: "Findings", tone: isRefused ? "danger" : "caution", entries: review.findings.map(findingEntry) },
    { title: app.effectsTitle, tone: "plain", entries: review.effects.map((text) => ({ text })) },
    { title: COST_TITLE, tone: "plain", entries: costEntries(review.cost) },
    { title: app.costsTitle, tone: "plain", entries: app.costs.map((text) => ({ text })) },
  ];
  return all.filter(({ entries }) => entries.length > 0);
}

export const RENAMES_TITLE = "Looks like a rename";

export function renameEntries({ renames = [] }: Review): Entry[] {
  return renames.map(({ stack, from, to, cdktf, hcl }) => ({
    stack,
    address: from,
    text: `is destroyed, and its twin ${to} is created. To keep it, write the move in CDKTF or in HCL:`,
    snippets: [
      { language: "ts", lines: [cdktf] },
      { language: "hcl", lines: hcl },
    ],
  }));
}

/** One line for each reason. */
export function leftOutEntries({ leftOut = [] }: Review): Entry[] {
  return [...new Set(leftOut.map(({ reason }) => reason))].map((text) => {
    const names = leftOut.filter(({ reason }) => reason === text).map(({ name }) => name);
    return { stack: names.join(", "), text };
  });
}

function findingEntry(finding: ReviewedFinding): Entry {
  const { status, stack, address, message, fix, steps, waiver } = finding;
  const details = [
    ...(fix && status !== "waived" ? [`Fix: ${fix}`] : []),
    ...(waiver
      ? [`${waiver.expired ? "Its waiver expired on" : "Waived until"} ${waiver.expires}: ${waiver.reason}`]
      : []),
  ];
  const text = `${verbOf(finding)}: ${message}`;
  return { label: LABELS[status], stack, address, text, details, steps };
}

export function stackSummary({ summary, certainty }: StackReview): string {
  return certainty === "exact" ? summary : `${summary} (${certainty})`;
}

export function resourceHeading({ address, headline, notes }: ResourceReview): string {
  return `${address} ${headline}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`;
}

export function withNote({ text, note }: DiffLine, style: (note: string) => string = String): string {
  return note === undefined ? text : `${text}${text && " "}${style(`# ${note}`)}`;
}
