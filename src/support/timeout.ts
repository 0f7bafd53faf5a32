/**
 * Gives `work` a signal that aborts after so long, or with `outer`.
 * Not AbortSignal.timeout: inside AbortSignal.any, it can be collected before it fires.
 */
export async function withTimeout<T>(
  milliseconds: number,
  work: (signal: AbortSignal) => Promise<T>,
  outer?: AbortSignal,
): Promise<T> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), milliseconds);
  try {
    return await work(outer ? AbortSignal.any([outer, timeout.signal]) : timeout.signal);
  } finally {
    clearTimeout(timer);
  }
}
