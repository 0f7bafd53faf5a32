import type { Command } from "commander";
import { change, type ChangeFlags } from "../change";
import {
  allowDataLossOption,
  appOption,
  jsonOption,
  siteOption,
  stageOption,
  yesOption,
  varFileOption,
  varOption,
} from "../options";

export function register(program: Command): void {
  program
    .command("destroy")
    .description("remove a stage's stacks in reverse order, all but its state")
    .addOption(siteOption())
    .addOption(stageOption())
    .addOption(appOption())
    .addOption(yesOption())
    .addOption(allowDataLossOption())
    .addOption(varOption())
    .addOption(varFileOption())
    .addOption(jsonOption())
    .action((flags: ChangeFlags) => change(flags, "destroy"));
}
