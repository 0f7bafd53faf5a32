import { HOUR, MINUTE } from "../../support/units";

const MIB = 2 ** 20;

export const BYTES = {
  /** S3 takes no more in one request. */
  file: 5 * 1024 * MIB,
  /** An index that is parsed whole: npm's and PyPI's. */
  parsedIndex: 256 * MIB,
  /** Any other index, once decompressed. */
  unpackedIndex: 2048 * MIB,
  /** Lambda answers with 6 MB at most, after base64. Anything larger is a redirect to S3. */
  inline: 4 * MIB,
  path: 1024,
} as const;

export const SECONDS = {
  connect: 10,
  /** Between two packets from the upstream, and before the first. */
  silence: 20,
  /** One fetch, with all that it entails. Lambda stops at 15 minutes. */
  fetch: 14 * MINUTE,
  /** How long one request waits. pacman gives up after 10, and pip after 15. */
  wait: 8,
  /** How long it waits if it could have an index that was current within `recent`. */
  shortWait: 3,
  recent: HOUR,
  /** A fetch that has not renewed its lease for this long is dead. */
  lease: 20,
  /** After a failure, a kept index is served without asking the upstream. */
  pause: 10,
  longestRetryAfter: 5 * MINUTE,
  /** A signature outlives its index by this, so that a client that has one index gets that index's signature. */
  signatureGrace: 30,
  /** A replaced index stays, for clients that are on their way to it. */
  replaced: HOUR,
  /** A signature that doesn't fit for this long is no longer taken for an update under way. */
  update: 15 * MINUTE,
} as const;

/** Each wait ends in a redirect, which resets the client's clock. Clients follow five or more. */
export const MAX_WAITS = 4;
export const MAX_REDIRECTS = 8;
