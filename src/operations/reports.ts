import { join } from "node:path";
import { writeAtomic } from "../support/files";
import type { StagePlan } from "../toolkit/plan/model";

const EXTENSIONS = { text: "txt", markdown: "md", html: "html", json: "json" } as const;

export type ReportFormat = keyof typeof EXTENSIONS;
export const REPORT_FORMATS = Object.keys(EXTENSIONS) as ReportFormat[];

/** The report that a reviewer reads. `color` applies to text only, and `maxCharacters` to Markdown. */
export async function renderReport(
  plan: StagePlan,
  format: ReportFormat,
  { color = false, maxCharacters }: { readonly color?: boolean; readonly maxCharacters?: number } = {},
): Promise<string> {
  const { reviewMirror } = await import("../mirror/review");
  const review = (await import("../toolkit/review/review")).reviewPlan(plan, reviewMirror(plan));
  const sections = (await import("../mirror/review/sections")).mirrorSections(review);
  switch (format) {
    case "text":
      return (await import("../toolkit/review/plain-text")).renderText(review, sections, color);
    case "markdown":
      return (await import("../toolkit/review/markdown")).renderMarkdown(review, sections, maxCharacters);
    case "html":
      return (await import("../toolkit/review/html")).renderHtml(review, sections);
    case "json":
      return (await import("../toolkit/review/json")).renderJson(review);
  }
}

export function reportFile(folder: string, format: ReportFormat): string {
  return join(folder, `report.${EXTENSIONS[format]}`);
}

/** Adds the report in every format to a saved plan's folder, for its owner only like the plan. */
export async function saveReports(plan: StagePlan, folder: string): Promise<void> {
  for (const format of REPORT_FORMATS) {
    const report = await renderReport(plan, format);
    writeAtomic(reportFile(folder, format), `${report.trimEnd()}\n`, 0o600);
  }
}
