import type { Command } from "commander";
import { type CommonFlags, jsonOption, optionsOf, siteOption } from "../options";
import { printResult } from "../output";

export function register(program: Command): void {
  program
    .command("synth")
    .description("write the project's stacks as Terraform JSON, in the usual cdktf.out layout")
    .addOption(siteOption())
    .option("--stage <name>", "only this stage, unless the project's own app builds more")
    .option("--out <dir>", "the output folder (default: the output of cdktf.json, or cdktf.out)")
    .addOption(jsonOption())
    .action(async (flags: CommonFlags) => {
      const { out, stacks } = await (await import("../../operations/synth")).synth(optionsOf(flags));
      printResult(flags, { out, stacks }, `Wrote ${stacks.length} stacks to ${out}: ${stacks.join(", ")}`);
    });
}
