import { once } from "node:events";
import type { input } from "@inquirer/prompts";
import type { Ask } from "../operations/init/answers";
import { asRefusal, UserError } from "../support/errors";
import { ENDING_SIGNALS } from "../support/signals";
import { table } from "./format";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

interface ConfirmOptions {
  readonly yes?: boolean;
  readonly signal?: AbortSignal;
}

/** Call it first, so that a run which could never be approved takes no time and no lock. */
export function requireTerminal({ yes }: ConfirmOptions): void {
  if (yes || process.stdin.isTTY) return;
  throw new UserError("not-approved", {
    message: "There is no terminal to ask on, so nothing was changed.",
    fix: "Pass --yes to go ahead.",
  });
}

/** Asks for a line on standard error, which leaves standard output to the result. Ctrl-C and Ctrl-D give none. */
async function readLine(
  config: Parameters<typeof input>[0],
  signal?: AbortSignal,
): Promise<string | undefined> {
  const prompts = await import("@inquirer/prompts");
  const closed = new AbortController();
  const close = (): void => closed.abort();
  // Inquirer would wait for ever after Ctrl-D or the input's end, both of which pause the input.
  process.stdin.once("pause", close);
  // Nobody can see the question once standard error is closed.
  process.stderr.once("error", close);
  const context = { output: process.stderr, signal: AbortSignal.any([closed.signal, signal ?? []].flat()) };
  try {
    return await prompts.input(config, context);
  } catch {
    // It rejects for Ctrl-C and for the signal.
    return undefined;
  } finally {
    process.stdin.off("pause", close);
    process.stderr.off("error", close);
  }
}

/** Returns whether the user typed y or yes. Inquirer's own `confirm` would take any word that starts with y. */
export async function confirm(question: string, { yes, signal }: ConfirmOptions): Promise<boolean> {
  requireTerminal({ yes });
  if (yes) return true;
  const answer = await readLine({ message: `${question} [y/N]` }, signal);
  return /^y(es)?$/i.test(answer?.trim() ?? "");
}

/** Lists what a command would do, and asks. */
export function confirmRows(rows: string[][], question: string, options: ConfirmOptions): Promise<boolean> {
  console.error(table(rows));
  return confirm(question, options);
}

export const ask: Ask = async (message, fallback, check) => {
  const answerIn = (line: string): string => line.trim() || fallback;
  const validate = (line: string): Promise<true | string> =>
    check(answerIn(line)).then(
      () => true,
      (error: unknown) => asRefusal(error).message,
    );
  const line = await readLine({
    message,
    default: fallback,
    validate,
    theme: { validationFailureMode: "clear" },
  });
  if (line !== undefined) return answerIn(line);
  throw new UserError("interrupted", { message: "There was no answer, so nothing was changed." });
};

/** Aborts once on Ctrl-C or SIGTERM instead of exiting, so that Terraform can save its state and release its locks. */
export function onInterrupt(say: (text: string) => void): { signal: AbortSignal; release: () => void } {
  const controller = new AbortController();
  const listener = (): void => {
    const state = controller.signal.aborted ? "Still waiting" : "Stopping. Waiting";
    controller.abort();
    say(`${state} for Terraform to save its state and release its locks.`);
  };
  for (const name of SIGNALS) process.on(name, listener);
  return { signal: controller.signal, release: () => SIGNALS.forEach((name) => process.off(name, listener)) };
}

/** Aborts when the process is told to end, which from then on no signal but SIGKILL does. */
export function endingSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ENDING_SIGNALS) process.on(name, () => controller.abort());
  return controller.signal;
}

export function aborted(signal: AbortSignal): Promise<unknown> {
  return signal.aborted ? Promise.resolve() : once(signal, "abort");
}
