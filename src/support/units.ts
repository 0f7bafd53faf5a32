export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const GB = 1e9;

const SECONDS: readonly (readonly [RegExp, number])[] = [
  [/^(s|secs?|seconds?)$/i, 1],
  [/^(m|mins?|minutes?)$/i, MINUTE],
  [/^(h|hrs?|hours?)$/i, HOUR],
  [/^(d|days?)$/i, DAY],
  [/^(w|wks?|weeks?)$/i, 7 * DAY],
  [/^(y|yrs?|years?)$/i, 365 * DAY],
];
const NAMED: ReadonlyMap<string, number> = new Map([
  ["hourly", HOUR],
  ["daily", DAY],
  ["weekly", 7 * DAY],
]);

// No commas: 1,500 is one and a half to some people, and fifteen hundred to others.
const NUMBER = String.raw`(\d{1,15}(?:\.\d{1,15})?|\.\d{1,15})`;
const TERM = new RegExp(String.raw`${NUMBER}\s*([a-z]+)\s*`, "giy");
const SIZE = new RegExp(String.raw`^${NUMBER}\s*(?:([kmgtp])(i?)b?|b|bytes)$`, "i");
const RATE = new RegExp(String.raw`^${NUMBER}\s*([kKmMgG]?)(?:([bB]its?|BITS?|b)|B)(?:/[sS]|ps|PS)?$`);

/** `6h`, `6 hours`, `1h 30m` or `daily` as seconds. */
export function parseDuration(text: string): number | undefined {
  const terms = [...text.matchAll(TERM)];
  if (text === "" || terms.map(([term]) => term).join("") !== text) return NAMED.get(text.toLowerCase());
  let seconds = 0;
  for (const [, amount, unit = ""] of terms) {
    const factor = SECONDS.find(([spelling]) => spelling.test(unit))?.[1];
    if (factor === undefined) return undefined;
    seconds += Number(amount) * factor;
  }
  return Math.round(seconds);
}

/** `40GB`, `1.5 TiB` or `40g` as bytes. */
export function parseSize(text: string): number | undefined {
  const match = SIZE.exec(text);
  if (!match) return undefined;
  const [, amount, prefix, binary] = match;
  return Math.round(Number(amount) * (binary ? 1024 : 1000) ** power(prefix));
}

/** `100Mbit/s`, `100 Mbps` or `12.5MB/s` as bits a second. */
export function parseRate(text: string): number | undefined {
  const match = RATE.exec(text);
  if (!match) return undefined;
  const [, amount, prefix, bits] = match;
  return Math.round(Number(amount) * 1000 ** power(prefix) * (bits ? 1 : 8));
}

function power(prefix: string | undefined): number {
  return prefix ? "kmgtp".indexOf(prefix.toLowerCase()) + 1 : 0;
}
