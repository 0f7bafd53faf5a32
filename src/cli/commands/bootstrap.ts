import type { Command } from "commander";
import { isChange, type StagePlan } from "../../operations/results";
import { type CommonFlags, stageCommand, withVariables, yesOption } from "../options";
import { printResult } from "../output";
import { withProgress } from "../progress";
import { confirm } from "../terminal";

export function addBootstrap(program: Command): void {
  withVariables(
    stageCommand(program, "bootstrap", "create a stage's state bucket and lock table; safe to run again"),
  )
    .addOption(yesOption())
    .action(run);
}

async function run(flags: CommonFlags): Promise<void> {
  const { bootstrap } = await import("../../operations/bootstrap");
  const result = await withProgress(flags, (options) =>
    bootstrap({
      ...options,
      approve(planned) {
        console.error(listChanges(planned));
        return confirm("Make these changes?", options);
      },
    }),
  );
  const { stage, bucket, table, changed } = result;
  const where = bucket ? `is in s3://${bucket}${table ? `, locked by ${table}` : ""}` : "has its backend";
  printResult(
    flags,
    result,
    `${changed ? "Ready" : "Nothing to do"}: the state of ${stage} ${where}.\nNext: npx mirrorform apply --stage ${stage}`,
  );
}

function listChanges({ stacks }: StagePlan): string {
  return stacks
    .flatMap(({ resources }) => resources.filter(isChange))
    .map(({ action, address, importId }) => `  ${importId === undefined ? action : "adopt"} ${address}`)
    .join("\n");
}
