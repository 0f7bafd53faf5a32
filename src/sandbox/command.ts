import { constants } from "node:os";
import execa from "execa";
import { UserError } from "../support/errors";
import { EXECA, startError, whenClosed } from "../support/processes";
import { ENDING_SIGNALS, signalGroup } from "../support/signals";
import type { Environment } from "./environment";

interface CommandOptions {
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
  const child = execa(program, args, {
    ...EXECA,
    ...(!onOutput && { stdin: "inherit", stdout: "inherit", stderr: "inherit" }),
    env,
    extendEnv: false,
    buffer: false,
    detached: !sharesTerminal,
  });
  const passOn = (signal: NodeJS.Signals): void => {
    if (!sharesTerminal) signalGroup(child, signal);
    else if (signal !== "SIGINT" && signal !== "SIGQUIT")
      child.kill(signal, { forceKillAfterTimeout: false });
  };
  for (const signal of ENDING_SIGNALS) process.on(signal, passOn);
  for (const stream of [child.stdout, child.stderr]) if (stream) onOutput?.(stream);
  const result = await whenClosed(child).finally(() => {
    for (const signal of ENDING_SIGNALS) process.off(signal, passOn);
  });

  const error = startError(result);
  if (!error)
    return result.signal ? 128 + constants.signals[result.signal as NodeJS.Signals] : result.exitCode;
  throw new UserError(
    "missing-program",
    error.code === "ENOENT"
      ? {
          message: `There is no command "${program}".`,
          fix: "Check its name, and pass each argument separately.",
        }
      : { message: `"${program}" can't be run (${error.message}).`, fix: "Is it an executable file?" },
  );
}
