import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { formatProblem, UserError } from "../../support/errors";
import { defaultSiteFile } from "../../operations/project";
import { jsonOption, portOption, siteOption } from "../options";
import { printResult } from "../output";

interface Flags {
  readonly root: string;
  readonly port?: number;
  readonly site?: string;
  readonly stage?: string;
  readonly json?: boolean;
}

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

async function run(flags: Flags): Promise<void> {
  const { loadSite } = await import("../../mirror/site/load");
  const { stageToPreview, startPreview } = await import("../../operations/preview/preview");
  const { ENDING_SIGNALS } = await import("../../sandbox/command");

  const stage = stageToPreview(loadSite(flags.site ?? defaultSiteFile()), flags.stage);
  // Heard from before nginx starts until the end, so that neither an early signal nor a second one strands it.
  const told = new Promise<boolean>((resolve) => {
    for (const signal of ENDING_SIGNALS) {
      process.on(signal, () => {
        resolve(true);
      });
    }
  });
  const { root, port } = flags;
  const preview = await startPreview(stage, { root, port, onLog: (text) => process.stderr.write(text) });
  try {
    const mirrors = stage.mirrors.map(({ name }) => name);
    if (!mirrors.some((name) => lstatSync(join(root, name), { throwIfNoEntry: false })?.isDirectory())) {
      const message = `${JSON.stringify(root)} has no folder named after a mirror of the site.`;
      console.error(
        formatProblem({ message, fix: "Only those are served, and a link does not count." }, "warning"),
      );
    }
    const url = `${preview.url}/`;
    printResult(flags, { url, mirrors }, `Serving ${root} at ${url} until Ctrl-C.`);
    if (!(await Promise.race([told, preview.ended])))
      throw new UserError({ message: "nginx ended unexpectedly." });
  } finally {
    await preview.stop();
  }
}
