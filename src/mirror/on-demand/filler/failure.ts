/** A fetch that failed. Clients read the message, so it holds no address: an upstream's path can hold a token. */
export class FetchFailure extends Error {
  /** pip retries a 503, and no 502 or 504. So 502 is for what another try would not mend. */
  readonly status: 502 | 503;
  /** In seconds, from the upstream's Retry-After. */
  readonly retryAfter?: number | undefined;

  constructor(status: 502 | 503, message: string, retryAfter?: number) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

/** The upstream's bytes are not those that its index names. */
export class WrongBytes extends FetchFailure {
  constructor(path: string) {
    super(502, `The upstream's ${path} is not what its index says, and was not kept.`);
  }
}

/** The upstream is in the middle of an update, or has left a signature behind. */
export class MixedPair extends FetchFailure {
  constructor(signature: string) {
    super(503, `The upstream's ${signature} doesn't belong to the index beside it.`);
  }
}
