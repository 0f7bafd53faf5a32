import { type Command, InvalidArgumentError, Option } from "commander";
import { renderReport, REPORT_FORMATS, type ReportFormat } from "../../operations/reports";
import { describeDataLoss, refusals, summarize } from "../../operations/results";
import { formatProblem, UserError } from "../../support/errors";
import { printableLines } from "../format";
import { appOption, changedOption, type CommonFlags, stageCommand, withVariables } from "../options";
import { printResult, wantsColor } from "../output";
import { withProgress } from "../progress";

interface Flags extends CommonFlags {
  readonly out?: string;
  readonly detailedExitcode?: boolean;
  readonly format?: ReportFormat;
  readonly maxCharacters?: number;
}

export function addPlan(program: Command): void {
  withVariables(stageCommand(program, "plan", "show what applying a stage would change, in one report"))
    .addOption(appOption())
    .addOption(changedOption())
    .option("--out <dir>", "save the plan for apply --plan, and its report in every format")
    .option("--destroy", "plan the removal of the stage")
    .option("--detailed-exitcode", "exit 2 when there are changes")
    .addOption(new Option("--format <format>", "the report's format, if not text").choices(REPORT_FORMATS))
    .option("--max-characters <number>", "shorten the Markdown report to this (default: 65000)", parseLength)
    .action(run);
}

function parseLength(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1000) return Number(text);
  throw new InvalidArgumentError("Give a whole number, at least 1000.");
}

async function run(flags: Flags): Promise<void> {
  const { out, maxCharacters, format = flags.json ? "json" : "text" } = flags;
  if (flags.json && format !== "json")
    throw new UserError("invalid-argument", {
      message: `--json contradicts --format ${format}.`,
      fix: "Pass only one of them.",
    });
  if (maxCharacters !== undefined && format !== "markdown")
    throw new UserError("invalid-argument", {
      message: "--max-characters shortens only Markdown.",
      fix: "Add --format markdown.",
    });

  const plan = await withProgress(flags, (await import("../../operations/plan")).plan);
  const report = await renderReport(plan, format, { color: wantsColor(process.stdout), maxCharacters });
  printResult({}, undefined, report.trimEnd());

  // The report leads with these, but a long one leaves only its end on the screen.
  const summary = summarize(plan);
  if (summary.dataAtRisk.length > 0) {
    const fix = `mirrorform ${plan.mode} will refuse it without --allow-data-loss.`;
    console.error(printableLines(formatProblem({ message: describeDataLoss(summary), fix }, "warning")));
  }
  const blocked = { message: `Couldn't plan ${summary.blocked.join(", ")}; the report says why.` };
  const obstacles = [
    ...(summary.blocked.length > 0 ? [{ code: "terraform-failed", problem: blocked } as const] : []),
    ...refusals(plan.findings),
  ];
  if (obstacles[0])
    throw new UserError(
      obstacles[0].code,
      obstacles.map(({ problem }) => problem),
    );

  if (out !== undefined) console.error(`Saved the plan and its reports in ${out}.`);
  if (summary.hasChanges && flags.detailedExitcode) process.exitCode = 2;
}
