import type { Command } from "commander";
import { change, type ChangeFlags } from "../change";
import {
  allowDataLossOption,
  appOption,
  changedOption,
  stageCommand,
  varFileOption,
  varOption,
  yesOption,
} from "../options";

export function register(program: Command): void {
  stageCommand(program, "apply", "plan a stage, ask, and apply its stacks in dependency order")
    .addOption(appOption())
    .addOption(changedOption())
    .option("--plan <dir>", "apply what plan --out saved, without asking")
    .addOption(yesOption())
    .addOption(allowDataLossOption())
    .addOption(varOption())
    .addOption(varFileOption())
    .action((flags: ChangeFlags) =>
      change({ ...flags, yes: flags.plan !== undefined || flags.yes }, "apply"),
    );
}
