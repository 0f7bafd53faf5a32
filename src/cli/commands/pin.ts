import type { Command } from "commander";
import { type CommonFlags, jsonOption, optionsOf, repeated, siteOption } from "../options";
import { printResult } from "../output";

export function register(program: Command): void {
  program
    .command("pin")
    .description("record the site's tunasync release and its apps' remote modules in the lock file")
    .addOption(siteOption())
    .option("--app <name>", "only this app's module; repeatable", repeated)
    .option("--update", "resolve modules afresh, and accept an archive that no longer matches its pin")
    .addOption(jsonOption())
    .action(run);
}

async function run(flags: CommonFlags): Promise<void> {
  const pinned = await (await import("../../operations/pin")).pin(optionsOf(flags));
  const { lockFile, archives, kept, modules } = pinned;
  const lines = [
    ...modules.flatMap(({ source, version, commit, changes }) => [
      `${version ?? commit}  ${source}`,
      ...changes.map(({ breaking, message }) => `  ${breaking ? "!" : "+"} ${message}`),
    ]),
    ...archives.map(({ sha256, url }) => `${sha256}  ${url}`),
  ];
  const advice =
    lines.length > 0 ? `Commit ${[lockFile, ...kept].join(" and ")}.` : "No remote module to pin.";
  printResult(flags, pinned, [...lines, advice].join("\n"));
}
