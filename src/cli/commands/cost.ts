import type { Command } from "commander";
import { jsonOption, siteOption, stageOption } from "../options";
import { printResult } from "../output";
import { openProject, type TargetFlags } from "../target";
import { printableLines } from "../text";

export function register(program: Command): void {
  program
    .command("cost")
    .description("estimate what a stage costs a month, offline")
    .addOption(siteOption())
    .addOption(stageOption())
    .addOption(jsonOption())
    .action(async (flags: TargetFlags & { json?: boolean }) => {
      const project = await openProject(flags);
      const { estimateProject } = await import("../../operations/cost");
      const { renderEstimate } = await import("../../mirror/cost/text");
      const estimate = await estimateProject(project, flags.stage);
      printResult(flags, estimate, printableLines(renderEstimate(estimate)));
    });
}
