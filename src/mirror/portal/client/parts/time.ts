const SECONDS = { day: 86_400, hour: 3600, minute: 60 } as const;
const UNITS = ["day", "hour", "minute"] as const;

export interface TimeWords {
  /** Such as "3 hours ago" for a span in the past, which is negative. */
  relative(seconds: number): string;
  /** In the largest unit that keeps it exact. */
  span(seconds: number): string;
}

export function timeWords(locale: string): TimeWords {
  const relative = new Intl.RelativeTimeFormat(locale);
  return {
    relative(seconds) {
      const unit = UNITS.find((each) => Math.abs(seconds) >= 2 * SECONDS[each]) ?? "minute";
      return relative.format(Math.trunc(seconds / SECONDS[unit]), unit);
    },
    span(seconds) {
      const unit = UNITS.find((each) => seconds % SECONDS[each] === 0) ?? "minute";
      return (seconds / SECONDS[unit]).toLocaleString(locale, { style: "unit", unit });
    },
  };
}
