import type { Command } from "commander";
import { printableLines } from "../format";
import { type CommonFlags, optionsOf, stageCommand } from "../options";
import { printResult } from "../output";

export function register(program: Command): void {
  stageCommand(program, "cost", "estimate what a stage costs a month, offline").action(
    async (flags: CommonFlags) => {
      const { cost, renderEstimate } = await import("../../operations/cost");
      const estimate = await cost(optionsOf(flags));
      printResult(flags, estimate, printableLines(renderEstimate(estimate)));
    },
  );
}
