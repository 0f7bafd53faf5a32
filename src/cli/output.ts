import { UserError } from "../support/errors";

let printed = false;

/** Prints a command's result: one JSON document under `--json`, and otherwise the text. */
export function printResult(options: { json?: boolean }, result: unknown, text: string): void {
  printed = true;
  console.log(options.json ? JSON.stringify(result, null, 2) : text);
}

/** Under `--json` a failure is a document too, unless the command has printed its one already. */
export function printFailure(error: unknown, context: object = {}): void {
  if (printed) return;
  const message = error instanceof Error ? error.message : String(error);
  const { code, problems } =
    error instanceof UserError ? error : { code: "internal", problems: [{ message }] };
  printResult({ json: true }, { error: { code, message, problems }, ...context }, message);
}

export function wantsColor(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && stream.hasColors();
}

/** Lets the work go on when its reader has gone, as after `| head` or a closed terminal. */
export function outliveOutput(): void {
  process.stderr.on("error", () => undefined);
  process.stdout.on("error", ({ code }: NodeJS.ErrnoException) => {
    // A result that a full disk cut short must not pass for a whole one.
    if (code !== "EPIPE" && code !== "EIO") process.once("exit", () => (process.exitCode = 1));
  });
}
