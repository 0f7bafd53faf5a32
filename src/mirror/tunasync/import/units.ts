import { DAY, HOUR, MINUTE } from "../../../support/units";

/** Seconds in the largest unit that loses nothing. Zero means that there is no setting. */
export function duration(seconds = 0): string | undefined {
  return seconds > 0 ? inLargestUnit(seconds, { d: DAY, h: HOUR, m: MINUTE }, "s") : undefined;
}

/** tunasync counts `256M` and `256MB` alike in powers of 1024. */
export function memory(limit: string | number = 0): string | undefined {
  const prefix = /[kmgtp]/.exec(String(limit).toLowerCase())?.[0];
  const bytes = Math.trunc(parseFloat(String(limit)) * 1024 ** (prefix ? "kmgtp".indexOf(prefix) + 1 : 0));
  return bytes > 0 ? inLargestUnit(bytes, { GiB: 2 ** 30, MiB: 2 ** 20, KiB: 2 ** 10 }, "B") : undefined;
}

function inLargestUnit(amount: number, units: Record<string, number>, smallest: string): string {
  const [unit, factor] = Object.entries(units).find(([, size]) => amount % size === 0) ?? [smallest, 1];
  return `${amount / factor}${unit}`;
}
