import { spawn, type ChildProcess, type StdioOptions } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { UserError } from "../support/errors";
import { ENDING_SIGNALS } from "../support/signals";
import type { Environment } from "./environment";

export { ENDING_SIGNALS };

export interface CommandOptions {
  readonly env: Readonly<Environment>;
  /** Takes all that the command prints, which then has no input. Without it, the command gets our streams. */
  readonly onOutput?: (stream: NodeJS.ReadableStream) => void;
}

/**
 * Runs a command to its end, even when we are told to stop, and gives its status as a shell would.
 *
 * Each signal must reach it exactly once: on a second interrupt Terraform quits without saving its state.
 * At a terminal it shares our process group, so that prompts and job control work, and gets Ctrl-C directly.
 * Otherwise it has a group of its own, and hears only from us.
 */
export async function runCommand(
  [program, ...args]: readonly [string, ...string[]],
  { env, onOutput }: CommandOptions,
): Promise<number> {
  const sharesTerminal = !onOutput && process.stdin.isTTY;
  const stdio: StdioOptions = onOutput ? ["ignore", "pipe", "pipe"] : "inherit";
  const passOn = (signal: NodeJS.Signals): void => {
    if (!sharesTerminal) signalGroup(child, signal);
    else if (signal !== "SIGINT" && signal !== "SIGQUIT") child.kill(signal);
  };
  const child = spawn(program, args, { env, stdio, detached: !sharesTerminal });
  for (const signal of ENDING_SIGNALS) process.on(signal, passOn);
  for (const stream of [child.stdout, child.stderr]) if (stream) onOutput?.(stream);

  try {
    const [status, signal] = (await once(child, "close")) as [number, NodeJS.Signals | null];
    return signal ? 128 + constants.signals[signal] : status;
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    throw new UserError(
      isMissing
        ? {
            message: `there is no command "${program}".`,
            fix: "Check its name, and pass each argument separately.",
          }
        : {
            message: `"${program}" can't be run (${(error as Error).message}).`,
            fix: "Is it an executable file?",
          },
    );
  } finally {
    for (const signal of ENDING_SIGNALS) process.off(signal, passOn);
  }
}

function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(-pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}
