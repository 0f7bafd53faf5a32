/** In the package bucket. It stands apart from the pages, so that a new schedule changes none of them. */
export const SCHEDULE_KEY = "static/schedule.json";

/** Seconds between two syncs, by mirror. */
export function scheduleOf(
  mirrors: readonly { readonly name: string; readonly every: number }[],
): Record<string, { every: number }> {
  return Object.fromEntries(mirrors.map(({ name, every }) => [name, { every }]));
}

/** Nothing for a mirror that the parsed file doesn't list. */
export function intervalIn(schedule: unknown, name: string): number | undefined {
  const every = (schedule as Record<string, { every?: unknown } | null> | null | undefined)?.[name]?.every;
  return typeof every === "number" && every > 0 ? every : undefined;
}
