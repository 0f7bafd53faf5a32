import type { Command } from "commander";
import { reportWarnings } from "../../support/report";
import { describeSite } from "../blueprint-text";
import { type CommonFlags, jsonOption, siteOption } from "../options";
import { printResult } from "../output";

export function register(program: Command): void {
  program
    .command("show")
    .description("print the effective site, with the file and line that each value came from")
    .addOption(siteOption())
    .option("--stage <name>", "only this stage")
    .addOption(jsonOption())
    .action(async (flags: CommonFlags) => {
      const site = (await import("../../operations/blueprint/show")).showSite(flags);
      reportWarnings(site.warnings);
      printResult(flags, site, describeSite(site));
    });
}
