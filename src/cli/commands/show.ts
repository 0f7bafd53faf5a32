import { type Command, Option } from "commander";
import { reportWarnings } from "../../support/report";
import { jsonOption, siteOption } from "../options";
import { printResult } from "../output";

export function register(program: Command): void {
  program
    .command("show")
    .description("print the effective site, with the file and line that each value came from")
    .addOption(siteOption())
    .addOption(new Option("--stage <name>", "only this stage"))
    .addOption(jsonOption())
    .action(async (options: { site?: string; stage?: string; json?: boolean }) => {
      const [{ showSite }, { describeSite }] = await Promise.all([
        import("../../operations/blueprint/show"),
        import("../blueprint-text"),
      ]);
      const site = showSite(options);
      reportWarnings(site.warnings);
      printResult(options, site, describeSite(site));
    });
}
