import { formatProblem, type Problem, UserError } from "./errors";

/** Runs a program's main function. A user's mistake ends in its message and exit 1; a fault of ours keeps its stack trace. */
export function reportErrors(main: () => Promise<unknown>): void {
  // Node exits 0 when nothing is left to wait for, even though a promise has not settled.
  const unfinished = (): void => {
    process.exitCode = 1;
    console.error(formatProblem({ message: "The work stopped before its end.", fix: "Run it again." }));
  };
  process.once("beforeExit", unfinished);
  void main()
    .catch((error: unknown) => {
      process.exitCode = 1;
      if (error instanceof UserError) console.error(error.message);
      else if (isSystemError(error)) console.error(formatProblem({ message: error.message }));
      else console.error(error);
    })
    .finally(() => process.off("beforeExit", unfinished));
}

export function reportWarnings(warnings: readonly Problem[]): void {
  for (const warning of warnings) console.error(formatProblem(warning, "warning"));
}

/** A full disk or a forbidden folder: the message names the path, and a stack trace would add nothing. */
function isSystemError(error: unknown): error is Error {
  return error instanceof Error && "syscall" in error;
}
