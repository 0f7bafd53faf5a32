import type { ErrorCode } from "./error-codes";

/** A place in a file. Lines and columns count from 1. */
export interface Position {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
}

/** One thing that the user can mend. */
export interface Problem {
  /** What is wrong, with the bad value unless that is a secret. */
  readonly message: string;
  /** What to do about it, as a sentence. */
  readonly fix?: string;
  readonly at?: Position;
}

/** Bad input or a refusal. Front ends print its message with no stack trace, and exit 1. */
export class UserError extends Error {
  override readonly name = "UserError";
  /** The kind of refusal, for programs. Messages may be reworded; codes stay. */
  readonly code: ErrorCode;
  readonly problems: readonly Problem[];

  /** Without a code it is an app's own error, whose code is `app`. */
  constructor(
    ...args:
      [code: ErrorCode, problems: Problem | readonly Problem[]] | [problems: Problem | readonly Problem[]]
  ) {
    const [code, problems] = args.length === 2 ? args : (["app", args[0]] as const);
    const list = [problems].flat();
    super(list.map((problem) => formatProblem(problem)).join("\n"));
    this.code = code;
    this.problems = list;
  }
}

/** `file:line:column: error: message fix`, the form that editors and CI logs link. */
export function formatProblem({ message, fix, at }: Problem, level: "error" | "warning" = "error"): string {
  return [at?.file && `${placeOf(at)}:`, `${level}:`, message, fix].filter(Boolean).join(" ");
}

export function placeOf({ file, line, column }: Position): string {
  return [file, line, column].filter((part) => part !== undefined).join(":");
}

/** A shared value is met once for each stage, and an anchored one for each alias, but is reported once. */
export function inReadingOrder(problems: readonly Problem[]): Problem[] {
  return [...new Map(problems.map((problem) => [formatProblem(problem), problem])).values()].sort(
    ({ at: a }, { at: b }) =>
      (a?.file ?? "").localeCompare(b?.file ?? "") ||
      (a?.line ?? 0) - (b?.line ?? 0) ||
      (a?.column ?? 0) - (b?.column ?? 0),
  );
}

/** Gives a place to an error's problems that have none, or else to those in the file `insteadOf`. */
export function placed(error: unknown, at: Position, insteadOf?: string): unknown {
  if (!(error instanceof UserError)) return error;
  return new UserError(
    error.code,
    error.problems.map((each) => (each.at?.file === insteadOf ? { ...each, at } : each)),
  );
}

/** Runs `work`, and has what it throws `placed`. */
export function placing<T>(at: Position, work: () => T, insteadOf?: string): T {
  try {
    return work();
  } catch (error) {
    throw placed(error, at, insteadOf);
  }
}

/** For `catch`: a refusal becomes the result, and a fault of ours is thrown on. */
export function asRefusal(error: unknown): UserError {
  if (error instanceof UserError) return error;
  throw error;
}

/** The same, with `value` as the result. */
export const orElse =
  <T>(value: T) =>
  (error: unknown): T => {
    asRefusal(error);
    return value;
  };

/** What went wrong first, without its fix, to quote in another message. */
export function causeOf(error: unknown): string | undefined {
  return error instanceof UserError ? error.problems[0]?.message : (error as Error).message;
}
