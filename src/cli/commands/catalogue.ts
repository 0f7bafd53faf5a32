import type { Command } from "commander";
import { table } from "../format";
import { type CommonFlags, jsonOption } from "../options";
import { printResult } from "../output";

export function register(program: Command): void {
  program
    .command("catalogue")
    .description("list the well-known mirrors that a site file can add by name")
    .argument("[filter]", "part of a name or a title, or a kind")
    .addOption(jsonOption())
    .action(async (filter: string | undefined, flags: CommonFlags) => {
      const found = (await import("../../operations/catalogue")).catalogue({ filter });
      const rows = found.mirrors.map(({ name, kind, every, size, title, upstream }) => [
        name,
        kind.join(","),
        every,
        size ?? "-",
        title,
        upstream,
      ]);
      printResult(flags, found, table([["NAME", "KIND", "EVERY", "SIZE", "TITLE", "UPSTREAM"], ...rows]));
    });
}
