import type { Command } from "commander";
import { UserError } from "../../support/errors";
import { jsonOption } from "../options";
import { printResult } from "../output";

export function register(program: Command): void {
  program
    .command("catalogue")
    .description("list the well-known mirrors that a site file can add by name")
    .argument("[filter]", "part of a name or a title, or a kind")
    .addOption(jsonOption())
    .action(async (filter: string | undefined, options: { json?: boolean }) => {
      const { CATALOGUE, listCatalogue } = await import("../../mirror/kinds/catalogue");
      const mirrors = listCatalogue(filter);
      if (filter !== undefined && mirrors.length === 0) {
        const { didYouMean } = await import("../../support/suggest");
        throw new UserError({
          message: `Nothing in the catalogue matches ${JSON.stringify(filter)}.`,
          fix: didYouMean(filter, CATALOGUE.keys()) ?? "Leave out the filter to see everything.",
        });
      }
      const rows = mirrors.map(({ name, kind, every, size, title, upstream }) => [
        name,
        kind.join(","),
        every,
        size ?? "-",
        title,
        upstream,
      ]);
      printResult(
        options,
        { mirrors },
        aligned(["NAME", "KIND", "EVERY", "SIZE", "TITLE", "UPSTREAM"], rows),
      );
    });
}

function aligned(header: string[], rows: string[][]): string {
  const lines = [header, ...rows];
  const widths = header.map((_, column) => Math.max(...lines.map((line) => line[column]?.length ?? 0)));
  return lines
    .map((line) =>
      line
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
