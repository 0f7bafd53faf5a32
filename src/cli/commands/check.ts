import type { Command } from "commander";
import { formatProblem } from "../../support/errors";
import { type Finding, refuses } from "../../toolkit/plan/model";
import { reportWarnings } from "../../support/report";
import { plural } from "../../support/wording";
import { jsonOption, siteOption } from "../options";
import { printResult } from "../output";
import { openProject, type TargetFlags } from "../target";

const isWaived = ({ waiver }: Finding): boolean => waiver?.expired === false;

export function register(program: Command): void {
  program
    .command("check")
    .description("check the site file and its policies, offline")
    .addOption(siteOption())
    .option("--stage <name>", "only this stage")
    .addOption(jsonOption())
    .action(async (options: TargetFlags & { json?: boolean }) => {
      const project = await openProject(options);
      const { checkProject } = await import("../../operations/check");
      const { describeFinding } = await import("../../toolkit/policy");

      const verdict = await checkProject(project, options.stage);
      reportWarnings(verdict.warnings);
      const { findings, stages: names } = verdict;
      const warnings = [...(project.site?.warnings ?? []), ...verdict.warnings];
      const errors = findings.filter(refuses).length;
      const waived = findings.filter(isWaived).length;
      const lines = findings.map((each) =>
        formatProblem(describeFinding(each), refuses(each) ? "error" : "warning"),
      );
      const others = plural(findings.length - errors - waived + warnings.length, "warning");
      const summary = `Checked ${names.join(", ")}: ${plural(errors, "error")}, ${others}, ${waived} waived.`;
      printResult(
        options,
        { ok: errors === 0, stages: names, findings, warnings },
        [...lines, summary].join("\n"),
      );
      if (errors > 0) process.exitCode = 1;
    });
}
