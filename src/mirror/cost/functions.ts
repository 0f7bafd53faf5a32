import { ASSUMED, type Line, line } from "../../toolkit/pricing/lines";
import { PRICES } from "../../toolkit/pricing/prices";

/** The share of the requests to the front for which the filler asks the upstream. */
const FETCHED = 0.2;
/** As modules/on-demand sets them. */
const GIB = { front: 1, filler: 3008 / 1024 };
/** The front's time for an answer from the store, and the filler's for a fetch, which the front waits for. */
const SECONDS = { answer: 0.06, fetch: 0.3 };
/** Each fetch takes a lease and writes its record, and some bring a new file. */
const WRITES_PER_FETCH = 2.5;
const READS = { answer: 2, fetch: 2 };

/** Prices the requests to on-demand mirrors that CloudFront can't answer itself, given in millions. */
export function priceFunctions(misses: number): Line[] {
  const fetches = misses * FETCHED;
  const gibSeconds = misses * SECONDS.answer * GIB.front + fetches * SECONDS.fetch * (GIB.front + GIB.filler);
  return [
    line("Lambda, on demand", gibSeconds * 1e6, "GiB-seconds", PRICES.lambdaArmGbSecond, ASSUMED),
    line("Lambda requests", misses + fetches, "million", PRICES.lambdaMillion, ASSUMED),
    line(
      "S3 reads, on demand",
      misses * READS.answer + fetches * READS.fetch,
      "million",
      PRICES.s3MillionReads,
      ASSUMED,
    ),
    line("S3 writes, on demand", fetches * WRITES_PER_FETCH, "million", PRICES.s3MillionWrites, ASSUMED),
  ];
}
