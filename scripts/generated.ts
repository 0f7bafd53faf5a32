// What the generate-* scripts share.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../src/support/errors";
import { writeAtomic } from "../src/support/files";
import { packagePath } from "../src/support/package";

export const code = (text: string): string => `\`${text}\``;

export function table(header: string[], rows: string[][]): string {
  const cell = (text: string): string => text.replace(/\s+/g, " ").replaceAll("|", "\\|");
  return [header, header.map(() => "-"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}

/** The text as `npm run format` would leave it in that file. */
export async function formatted(filepath: string, text: string): Promise<string> {
  const { format, resolveConfig } = await import("prettier");
  return format(text, { ...(await resolveConfig(filepath)), filepath });
}

/** Writes the files that differ, named from `root`. With --check, fails and names them instead. */
export function keepCurrent(files: ReadonlyMap<string, string>, root = packagePath()): void {
  const stale = [...files].filter(([name, fresh]) => {
    const file = join(root, name);
    return !existsSync(file) || readFileSync(file, "utf8") !== fresh;
  });
  if (process.argv.includes("--check") && stale.length > 0) {
    const message = `Stale: ${stale.map(([name]) => name).join(", ")}.`;
    throw new UserError({ message, fix: "Run npm run generate." });
  }
  for (const [name, fresh] of stale) writeAtomic(join(root, name), fresh);
}
