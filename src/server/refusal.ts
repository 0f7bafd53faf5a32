import type { PlainError } from "../operations/results";
import type { ErrorCode } from "../support/error-codes";
import { type Problem, UserError } from "../support/errors";
import type { Failure } from "./schemas";

export const STATUSES = {
  400: "The request is malformed.",
  401: "The token is missing or wrong.",
  403: "The token may only read, or the Host or Origin is not this server's.",
  404: "There is no such thing.",
  409: "The state of the stage, the plan or the run forbids it.",
  413: "The body is too large.",
  415: "The body is not JSON.",
  429: "A limit is reached. Try again later.",
  503: "The project or its states can't be read, or the server is stopping.",
} as const;

/** A `UserError` that knows its HTTP status. */
export class Refusal extends UserError {
  constructor(
    readonly status: keyof typeof STATUSES,
    code: ErrorCode,
    problems: Problem | readonly Problem[],
  ) {
    super(code, problems);
  }
}

/** An error as answers and runs carry it. */
export function errorBody({ code, problems }: PlainError): Failure["error"] {
  return {
    code,
    message: problems.map(({ message, fix }) => [message, fix].join(" ").trim()).join("\n"),
    problems,
  };
}

/** What a client may learn of an error. A bug's details go to the server's log only. */
export function forClient(error: unknown): PlainError {
  if (error instanceof UserError) return error;
  console.error(error);
  const problem = { message: "Something went wrong in the server.", fix: "Its log says what." };
  return { code: "internal", problems: [problem] };
}
