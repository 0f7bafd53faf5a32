import type { Command } from "commander";
import { UserError } from "../../support/errors";
import { type CommonFlags, jsonOption, optionsOf, portOption, siteOption } from "../options";
import { printResult } from "../output";
import { aborted, endingSignal } from "../terminal";

export function register(program: Command): void {
  program
    .command("preview")
    .description("serve the portal and a local tree with nginx and the servers' configuration")
    .usage("--root <dir> [options]")
    .requiredOption("--root <dir>", "the tree to serve, with a folder for each mirror")
    .addOption(portOption())
    .addOption(siteOption())
    .option("--stage <name>", "serve only this stage's mirrors (default: those of every stage)")
    .addOption(jsonOption())
    .action(run);
}

async function run(flags: CommonFlags & { readonly root: string }): Promise<void> {
  const { preview } = await import("../../operations/preview");
  // Heard from before nginx starts until the end, so that neither an early signal nor a second one strands it.
  const told = aborted(endingSignal()).then(() => true);
  const running = await preview({ ...optionsOf(flags), onLog: (text) => process.stderr.write(text) });
  try {
    const url = `${running.url}/`;
    printResult(flags, { url, mirrors: running.mirrors }, `Serving ${flags.root} at ${url} until Ctrl-C.`);
    if (!(await Promise.race([told, running.ended])))
      throw new UserError("program-failed", { message: "nginx ended unexpectedly." });
  } finally {
    await running.stop();
  }
}
