/**
 * Runs `work` while cdktf's tokens don't record where they were made. It takes a whole stack trace for each of
 * thousands, whatever `stackTraces` says, and under tsx looks each frame up in a source map. Errors keep their
 * traces, and CDKTF_LOG_LEVEL=debug brings the tokens' back, for the message about one that can't be resolved.
 */
export function withoutTokenTraces(work: () => void): void {
  if (process.env.CDKTF_LOG_LEVEL?.toLowerCase() === "debug") return work();
  // eslint-disable-next-line @typescript-eslint/unbound-method -- It is put back, and uses no `this`.
  const original = Error.captureStackTrace;
  Error.captureStackTrace = function capture(target, below) {
    const isToken = Error.stackTraceLimit === Number.MAX_SAFE_INTEGER && !(target instanceof Error);
    if (!isToken) original(target, below ?? capture);
  };
  try {
    work();
  } finally {
    Error.captureStackTrace = original;
  }
}
