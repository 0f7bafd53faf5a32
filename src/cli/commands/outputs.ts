import type { Command } from "commander";
import { spelled, type StageOutputs } from "../../operations/results";
import { printable } from "../../support/wording";
import { notDeployedNote, nothingDeployed, paragraphs, table } from "../format";
import { appOption, type CommonFlags, stageCommand } from "../options";
import { printResult } from "../output";
import { withProgress } from "../progress";

export function register(program: Command): void {
  stageCommand(program, "outputs", "show every stack's outputs, with sensitive ones masked")
    .addOption(appOption())
    .action(async (flags: CommonFlags) => {
      const found = await withProgress(flags, (await import("../../operations/outputs")).outputs);
      printResult(flags, found, render(found));
    });
}

function render({ stage, outputs, notDeployed }: StageOutputs): string {
  const stacks = Object.entries(outputs).map(([stack, values]) => {
    const rows = Object.entries(values).map(([name, value]) => [name, spelled(value)]);
    return `${printable(stack)}\n${table(rows.length > 0 ? rows : [["(no outputs)"]], "  ")}`;
  });
  return stacks.length > 0 ? paragraphs(...stacks, notDeployedNote(notDeployed)) : nothingDeployed(stage);
}
