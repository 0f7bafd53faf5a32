import type { Command } from "commander";
import { reportWarnings } from "../../support/report";
import { describeSite, describeUpdate } from "../blueprint-text";
import { type CommonFlags, optionsOf, siteCommand, yesOption } from "../options";
import { printFailure, printResult } from "../output";
import { confirm } from "../terminal";

export function addShow(program: Command): void {
  siteCommand(program, "show", "print the effective site, with the file and line that each value came from")
    .option("--stage <name>", "only this stage")
    .action(async (flags: CommonFlags) => {
      const site = (await import("../../operations/blueprint/show")).showSite(flags);
      reportWarnings(site.warnings);
      printResult(flags, site, describeSite(site));
    });
}

export function addBlueprint(program: Command): void {
  const group = program.command("blueprint").description("work with the blueprints that the site extends");
  siteCommand(
    group,
    "update",
    "fetch the blueprints afresh, show what changes in the site, and pin them once accepted",
  )
    .option("--ref <ref>", "move to this tag, branch or commit, and write it into the site file")
    .option("--allow-changed", "go on when a tag has moved or content does not match its pin")
    .addOption(yesOption())
    .action(update);
}

async function update(flags: CommonFlags): Promise<void> {
  const { updateBlueprints } = await import("../../operations/blueprint/update");
  const { written, ...result } = await updateBlueprints({
    ...optionsOf(flags),
    approve(found) {
      (flags.json ? console.error : console.log)(`${describeUpdate(found)}\n`);
      return confirm("Accept this update?", flags).catch((error: unknown) => {
        if (flags.json) printFailure(error, { status: "declined", ...found });
        throw error;
      });
    },
  });
  const texts = {
    current: result.after.some(({ commit }) => commit)
      ? "The blueprints are current."
      : "Blueprints from a path are read as they are: there is nothing to pin.",
    updated: `Commit ${written.join(" and ")}. "mirrorform plan" shows what this does to a stage.`,
    declined: "Nothing was changed.",
  };
  printResult(flags, result, texts[result.status]);
  if (result.status === "declined") process.exitCode = 1;
}
