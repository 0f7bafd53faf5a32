import type { Command } from "commander";
import { UserError } from "../../support/errors";
import { isChange, type StagePlan } from "../../toolkit/plan/model";
import {
  jsonOption,
  siteOption,
  stageOption,
  yesOption,
  varFileOption,
  type VariableFlags,
  varOption,
} from "../options";
import { printResult } from "../output";
import { withProgress } from "../progress";
import { openRelease, type TargetFlags } from "../target";
import { confirm } from "../terminal";

interface Flags extends TargetFlags, VariableFlags {
  readonly yes?: boolean;
  readonly json?: boolean;
}

export function register(program: Command): void {
  program
    .command("bootstrap")
    .description("create a stage's state bucket and lock table; safe to run again")
    .addOption(siteOption())
    .addOption(stageOption())
    .addOption(yesOption())
    .addOption(varOption())
    .addOption(varFileOption())
    .addOption(jsonOption())
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const { plan, stacks, succeeded, location } = await withProgress(flags, async ({ signal, onEvent }) => {
    const { release, project, options } = await openRelease(flags);
    return release.bootstrap(project, {
      ...options,
      signal,
      onEvent,
      approve(planned) {
        console.error(listChanges(planned));
        return confirm("Make these changes?", { yes: flags.yes, signal });
      },
    });
  });
  if (!succeeded) {
    throw new UserError(
      stacks.map(({ stack, result, reason }) => ({
        message: `${stack} ${result}: ${reason}`,
        fix: "Run it again: it adopts what is already there.",
      })),
    );
  }

  const { stage } = plan;
  const { bucket, dynamodb_table: table } = location?.type === "s3" ? location : {};
  const changed = stacks.some(({ result }) => result === "applied");
  const where = bucket ? `is in s3://${bucket}${table ? `, locked by ${table}` : ""}` : "has its backend";
  printResult(
    flags,
    { stage, bucket, table, changed },
    `${changed ? "Ready" : "Nothing to do"}: the state of ${stage} ${where}.\nNext: npx mirrorform apply --stage ${stage}`,
  );
}

function listChanges({ stacks }: StagePlan): string {
  return stacks
    .flatMap(({ resources }) => resources.filter(isChange))
    .map(({ action, address, importId }) => `  ${importId === undefined ? action : "adopt"} ${address}`)
    .join("\n");
}
