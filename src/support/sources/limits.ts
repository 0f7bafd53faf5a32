import { UserError } from "../errors";

/** For one download, and again for all that it unpacks to. */
export const MAX_BYTES = 256 * 2 ** 20;
const MAX_FILES = 50_000;
/** For one request or one git command. */
export const MAX_SECONDS = 120;

export function tooLarge(what: string, limit = MAX_BYTES): UserError {
  return new UserError("too-large", {
    message: `${what} is larger than the limit of ${limit / 2 ** 20} MiB.`,
  });
}

export function tooSlow(what: string): UserError {
  return new UserError("timed-out", { message: `${what} did not finish answering within ${MAX_SECONDS} s.` });
}

export function checkFileCount(count: number, what: string): void {
  if (count > MAX_FILES)
    throw new UserError("too-large", { message: `${what} holds more than ${MAX_FILES} files.` });
}
