import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../support/errors";

const SECONDS = 20;

const UNREACHABLE =
  "Check the network, and AWS_ENDPOINT_URL if it is set: it may name a sandbox that has ended.";

/** Runs calls to AWS with a timeout. `fix` is the advice for a refusal, as opposed to a network that is down. */
export async function callAws<T>(what: string, fix: string, calls: () => Promise<T>): Promise<T> {
  // A race and not an abort signal, which the SDK doesn't hand to its sources of credentials.
  const late = sleep(SECONDS * 1000, undefined, { ref: false }).then(() => {
    throw new UserError("timed-out", {
      message: `Can't ${what}: no answer in ${SECONDS} s.`,
      fix: UNREACHABLE,
    });
  });
  try {
    return await Promise.race([calls(), late]);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const { name, message, code = "" } = error as NodeJS.ErrnoException;
    const [reason] = (message || code || name).split("\n");
    throw new UserError("aws-failed", {
      message: `Can't ${what}: ${reason?.replace(/\.?$/, ".")}`,
      fix: /^E[A-Z_]+$/.test(code) ? UNREACHABLE : fix,
    });
  }
}
