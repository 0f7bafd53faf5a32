import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import colors from "picocolors";
import { runCommand } from "../../src/sandbox/command";
import type { Environment } from "../../src/sandbox/environment";
import { UserError } from "../../src/support/errors";

const LINES_SHOWN_ON_FAILURE = 60;

export function say(text: string): void {
  const seconds = Math.floor(process.uptime());
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  console.log(`${colors.dim(clock.padStart(5))}  ${text}`);
}

/** Runs a command and gives the lines that it printed, which are shown only if it fails. */
export async function run(
  command: [string, ...string[]],
  env: Environment,
  onLine?: (line: string) => void,
): Promise<string[]> {
  const lines: string[] = [];
  const status = await runCommand(command, {
    env,
    onOutput: (stream) =>
      createInterface(stream).on("line", (line) => {
        lines.push(line);
        onLine?.(stripVTControlCharacters(line));
      }),
  });
  if (status === 0) return lines;
  console.error(lines.slice(-LINES_SHOWN_ON_FAILURE).join("\n"));
  throw new UserError("program-failed", { message: `"${command.join(" ")}" ended with status ${status}.` });
}
