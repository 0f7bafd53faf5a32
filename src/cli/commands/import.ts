import type { Command } from "commander";
import { type CommonFlags, jsonOption, optionsOf } from "../options";
import { printResult } from "../output";

export function register(program: Command): void {
  program
    .command("import")
    .description("bring in the configuration of an existing mirror")
    .command("tunasync")
    .description("print the mirrors of a tunasync worker as a section of the site file")
    .argument("<file>", "the worker.conf")
    .addOption(jsonOption())
    .action(async (file: string, flags: CommonFlags) => {
      const { importWorker, toYaml } = await import("../../operations/import");
      const imported = importWorker({ ...optionsOf(flags), file });
      printResult(flags, imported, toYaml(imported));
    });
}
