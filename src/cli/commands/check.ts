import type { Command } from "commander";
import { refuses } from "../../operations/results";
import { formatProblem } from "../../support/errors";
import { plural } from "../../support/wording";
import { type CommonFlags, jsonOption, optionsOf, siteOption } from "../options";
import { printResult } from "../output";

export function register(program: Command): void {
  program
    .command("check")
    .description("check the site file and its policies, offline")
    .addOption(siteOption())
    .option("--stage <name>", "only this stage")
    .addOption(jsonOption())
    .action(async (flags: CommonFlags) => {
      const { check, describeFinding } = await import("../../operations/check");
      const result = await check(optionsOf(flags));
      const { stages, findings, warnings } = result;
      const errors = findings.filter(refuses).length;
      const waived = findings.filter(({ waiver }) => waiver?.expired === false).length;
      const lines = findings.map((each) =>
        formatProblem(describeFinding(each), refuses(each) ? "error" : "warning"),
      );
      const others = plural(findings.length - errors - waived + warnings.length, "warning");
      const summary = `Checked ${stages.join(", ")}: ${plural(errors, "error")}, ${others}, ${waived} waived.`;
      printResult(flags, result, [...lines, summary].join("\n"));
      if (!result.ok) process.exitCode = 1;
    });
}
