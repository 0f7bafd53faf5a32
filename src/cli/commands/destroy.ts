import type { Command } from "commander";
import { change, type ChangeFlags } from "../change";
import {
  allowDataLossOption,
  appOption,
  stageCommand,
  varFileOption,
  varOption,
  yesOption,
} from "../options";

export function register(program: Command): void {
  stageCommand(program, "destroy", "remove a stage's stacks in reverse order, all but its state")
    .addOption(appOption())
    .addOption(yesOption())
    .addOption(allowDataLossOption())
    .addOption(varOption())
    .addOption(varFileOption())
    .action((flags: ChangeFlags) => change(flags, "destroy"));
}
