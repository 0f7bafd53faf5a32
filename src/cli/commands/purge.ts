import type { Command } from "commander";
import type { Purge } from "../../operations/purge";
import { plural, printable } from "../../support/wording";
import { paragraphs, table } from "../format";
import { type CommonFlags, stageCommand } from "../options";
import { printResult } from "../output";
import { withProgress } from "../progress";

export function addPurge(program: Command): void {
  stageCommand(program, "purge", "remove files from the CDN's caches")
    .argument("<path...>", "a path or a URL, which may end in *")
    .option("--yes", "allow /*, the whole cache")
    .action(async (paths: string[], flags: CommonFlags) => {
      const { purge } = await import("../../operations/purge");
      const result = await withProgress({ ...flags, paths, all: flags.yes }, purge);
      printResult(flags, result, render(result));
    });
}

function render({ invalidation, paths, widened }: Purge): string {
  const notes = widened.map(({ given, path }) =>
    printable(`CloudFront cannot purge a path that holds ~, so ${given} became ${path}`),
  );
  const listed = table(
    paths.map((path) => [path]),
    "  ",
  );
  return paragraphs(
    notes.join("\n"),
    `Started invalidation ${invalidation} of ${plural(paths.length, "path")}, which can take a few minutes:\n${listed}`,
  );
}
