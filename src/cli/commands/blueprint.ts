import type { Command } from "commander";
import { reportWarnings } from "../../support/report";
import { jsonOption, siteOption, yesOption } from "../options";
import { printFailure, printResult } from "../output";

interface Flags {
  site?: string;
  ref?: string;
  allowChanged?: boolean;
  yes?: boolean;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("blueprint")
    .description("work with the blueprints that the site extends")
    .command("update")
    .description("fetch the blueprints afresh, show what changes in the site, and pin them once accepted")
    .addOption(siteOption())
    .option("--ref <ref>", "move to this tag, branch or commit, and write it into the site file")
    .option("--allow-changed", "go on when a tag has moved or content does not match its pin")
    .addOption(yesOption())
    .addOption(jsonOption())
    .action(update);
}

async function update(flags: Flags): Promise<void> {
  const [{ planBlueprintUpdate }, { describeUpdate }, { confirm }] = await Promise.all([
    import("../../operations/blueprint/update"),
    import("../blueprint-text"),
    import("../terminal"),
  ]);
  const { accept, ...plan } = planBlueprintUpdate(flags);
  const { current, ...result } = plan;
  reportWarnings(plan.warnings);
  if (current) {
    const isPinned = plan.after.some(({ commit }) => commit);
    const text = isPinned
      ? "The blueprints are current."
      : "Blueprints from a path are read as they are: there is nothing to pin.";
    printResult(flags, { status: "current", ...result }, text);
    return;
  }

  (flags.json ? console.error : console.log)(`${describeUpdate(plan)}\n`);
  const accepted = await confirm("Accept this update?", flags).catch((error: unknown) => {
    if (flags.json) printFailure(error, { status: "declined", ...result });
    throw error;
  });
  if (accepted) {
    const text = `Commit ${accept().join(" and ")}. "mirrorform plan" shows what this does to a stage.`;
    printResult(flags, { status: "updated", ...result }, text);
    return;
  }
  process.exitCode = 1;
  printResult(flags, { status: "declined", ...result }, "Nothing was changed.");
}
