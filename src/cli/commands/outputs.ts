import type { Command } from "commander";
import type { StageOutputs } from "../../toolkit/engine/inspect";
import { spelled } from "../../toolkit/review/values";
import { printable } from "../../support/wording";
import { inspect, inspectCommand, type InspectFlags } from "../inspect";
import { appOption } from "../options";
import { printResult } from "../output";
import { notDeployedNote, nothingDeployed, paragraphs, table } from "../text";

export function register(program: Command): void {
  inspectCommand(program, "outputs", "show every stack's outputs, with sensitive ones masked")
    .addOption(appOption())
    .action(async (flags: InspectFlags) => {
      const found = await inspect(flags, ({ outputs }, target, io) => outputs(target, io));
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
