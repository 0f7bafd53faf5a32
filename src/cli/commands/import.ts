import type { Command } from "commander";
import { reportWarnings } from "../../support/report";
import { jsonOption } from "../options";
import { printResult } from "../output";

export function register(program: Command): void {
  program
    .command("import")
    .description("bring in the configuration of an existing mirror")
    .command("tunasync")
    .description("print the mirrors of a tunasync worker as a section of the site file")
    .argument("<file>", "the worker.conf")
    .addOption(jsonOption())
    .action(async (file: string, options: { json?: boolean }) => {
      const { importTunasync, toYaml } = await import("../../mirror/tunasync/import");
      const imported = importTunasync(file);
      reportWarnings([
        ...imported.warnings,
        ...imported.secrets.map(({ ssm, holds, at }) => ({
          message: `A secret has become a reference to ${ssm}.`,
          fix: `Create that SSM parameter as a SecureString, with ${holds}.`,
          at,
        })),
      ]);
      printResult(options, imported, toYaml(imported));
    });
}
