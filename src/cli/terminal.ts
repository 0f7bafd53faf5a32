import type { Interface } from "node:readline/promises";
import { UserError } from "../support/errors";
import type { Ask } from "../operations/init/answers";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Call it first, so that a run which could never be approved takes no time and no lock. */
export function requireTerminal({ yes }: { readonly yes?: boolean }): void {
  if (yes || process.stdin.isTTY) return;
  throw new UserError({
    message: "there is no terminal to ask on, so nothing was changed.",
    fix: "Pass --yes to go ahead.",
  });
}

/** On standard error, which leaves standard output to the result. */
async function openPrompt(): Promise<Interface> {
  const { createInterface } = await import("node:readline/promises");
  return createInterface({ input: process.stdin, output: process.stderr });
}

/** Ctrl-C and Ctrl-D mean no. */
export async function confirm(
  question: string,
  { yes, signal }: { readonly yes?: boolean; readonly signal?: AbortSignal },
): Promise<boolean> {
  requireTerminal({ yes });
  if (yes) return true;
  const prompt = await openPrompt();
  const answer = await new Promise<string | undefined>((resolve) => {
    const decline = (): void => resolve(undefined);
    // Nobody can see the question once standard error is closed.
    prompt.once("error", decline);
    process.stderr.once("error", decline);
    prompt.once("SIGINT", decline).once("close", decline);
    prompt.question(`${question} [y/N] `, { signal }).then(resolve, decline);
  });
  prompt.close();
  if (answer === undefined) process.stderr.write("\n");
  return /^y(es)?$/i.test(answer?.trim() ?? "");
}

/**
 * Gives `work` a way to ask for text, unless there is no terminal or `--yes` was passed. An answer that `check`
 * refuses is asked for again. Ctrl-C and Ctrl-D end the work.
 */
export async function withQuestions<T>(
  { yes }: { readonly yes?: boolean },
  work: (ask?: Ask) => Promise<T>,
): Promise<T> {
  if (yes || !process.stdin.isTTY) return work();
  const prompt = await openPrompt();
  // Unlike question(), this keeps lines that are typed ahead or pasted.
  const lines = prompt[Symbol.asyncIterator]();
  let isOpen = true;
  prompt.once("close", () => (isOpen = false));
  const ask: Ask = async (question, fallback, check) => {
    prompt.setPrompt(`${question}${fallback && ` [${fallback}]`}: `);
    if (isOpen) prompt.prompt();
    const line = await lines.next();
    if (line.done) {
      process.stderr.write("\n");
      throw new UserError({ message: "there was no answer, so nothing was changed." });
    }
    const answer = line.value.trim() || fallback;
    try {
      await check(answer);
      return answer;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      console.error(error.message);
      return ask(question, fallback, check);
    }
  };
  try {
    return await work(ask);
  } finally {
    prompt.close();
  }
}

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

export function interruption(): AbortSignal {
  return onInterrupt((text) => console.error(text)).signal;
}
