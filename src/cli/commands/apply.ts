import type { Command } from "commander";
import { change, type ChangeFlags } from "../change";
import {
  allowDataLossOption,
  appOption,
  changedOption,
  jsonOption,
  siteOption,
  stageOption,
  yesOption,
  varFileOption,
  varOption,
} from "../options";

export function register(program: Command): void {
  program
    .command("apply")
    .description("plan a stage, ask, and apply its stacks in dependency order")
    .addOption(siteOption())
    .addOption(stageOption())
    .addOption(appOption())
    .addOption(changedOption())
    .option("--plan <dir>", "apply what plan --out saved, without asking")
    .addOption(yesOption())
    .addOption(allowDataLossOption())
    .addOption(varOption())
    .addOption(varFileOption())
    .addOption(jsonOption())
    .action((flags: ChangeFlags) =>
      change({ ...flags, yes: flags.plan !== undefined || flags.yes }, "apply"),
    );
}
