import { type Command, InvalidArgumentError, Option } from "commander";
import { formatProblem, type Problem, UserError } from "../../support/errors";
import { hasChanges, IN_USE, refuses, type StagePlan } from "../../toolkit/plan/model";
import { renderReport, REPORT_FORMATS, type ReportFormat, saveReports } from "../../operations/reports";
import {
  appOption,
  changedOption,
  jsonOption,
  siteOption,
  stageOption,
  varFileOption,
  type VariableFlags,
  varOption,
} from "../options";
import { printResult, wantsColor } from "../output";
import { withProgress } from "../progress";
import { openRelease, type TargetFlags } from "../target";
import { printableLines } from "../text";

interface Flags extends TargetFlags, VariableFlags {
  readonly out?: string;
  readonly destroy?: boolean;
  readonly changed?: boolean;
  readonly detailedExitcode?: boolean;
  readonly format?: ReportFormat;
  readonly maxCharacters?: number;
  readonly json?: boolean;
}

export function register(program: Command): void {
  program
    .command("plan")
    .description("show what applying a stage would change, in one report")
    .addOption(siteOption())
    .addOption(stageOption())
    .addOption(appOption())
    .addOption(changedOption())
    .option("--out <dir>", "save the plan for apply --plan, and its report in every format")
    .option("--destroy", "plan the removal of the stage")
    .option("--detailed-exitcode", "exit 2 when there are changes")
    .addOption(new Option("--format <format>", "the report's format, if not text").choices(REPORT_FORMATS))
    .option("--max-characters <number>", "shorten the Markdown report to this (default: 65000)", parseLength)
    .addOption(varOption())
    .addOption(varFileOption())
    .addOption(jsonOption())
    .action(run);
}

function parseLength(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1000) return Number(text);
  throw new InvalidArgumentError("Give a whole number, at least 1000.");
}

async function run(flags: Flags): Promise<void> {
  const { out, destroy, changed, format = flags.json ? "json" : "text" } = flags;
  if (flags.json && format !== "json")
    throw new UserError({ message: `--json contradicts --format ${format}.`, fix: "Pass only one of them." });
  const { maxCharacters } = flags;
  if (maxCharacters !== undefined && format !== "markdown")
    throw new UserError({
      message: "--max-characters shortens only Markdown.",
      fix: "Add --format markdown.",
    });

  const plan = await withProgress(flags, async (io) => {
    const { release, project, options } = await openRelease(flags);
    return release.plan(project, { ...options, out, destroy, changed, ...io });
  });
  if (out !== undefined) await saveReports(plan, out);
  const report = await renderReport(plan, format, { color: wantsColor(process.stdout), maxCharacters });
  printResult({}, undefined, report.trimEnd());

  // The report leads with these, but a long one leaves only its end on the screen.
  if (plan.dataAtRisk.length > 0) console.error(printableLines(formatProblem(dataWarning(plan), "warning")));
  const problems = obstacles(plan);
  if (problems.length > 0) throw new UserError(problems);

  const changes = plan.stacks.some(hasChanges);
  if (out !== undefined) console.error(`Saved the plan and its reports in ${out}.`);
  if (changes && flags.detailedExitcode) process.exitCode = 2;
}

function dataWarning({ dataAtRisk, mode }: StagePlan): Problem {
  const names = dataAtRisk.map(({ stack, address }) => `${address} in ${stack}`).join(", ");
  return {
    message: `this plan loses the data of ${names}.`,
    fix: `mirrorform ${mode} will refuse it without --allow-data-loss.`,
  };
}

function obstacles({ stacks, findings }: StagePlan): Problem[] {
  const blocked = stacks.filter(({ certainty }) => certainty === "blocked").map(({ name }) => name);
  const rules = [...new Set(findings.filter(refuses).map(({ rule }) => rule))].filter(
    (rule) => rule !== IN_USE,
  );
  return [
    ...(blocked.length > 0 ? [{ message: `couldn't plan ${blocked.join(", ")}; the report says why.` }] : []),
    ...(findings.some(({ rule }) => rule === IN_USE)
      ? [{ message: "this plan deletes what later stacks still use; the report gives the ways on." }]
      : []),
    ...(rules.length > 0
      ? [{ message: `policy refuses this plan: ${rules.join(", ")}.`, fix: "Mend or waive each finding." }]
      : []),
  ];
}
