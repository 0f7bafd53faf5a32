import { isObject } from "../../support/objects";

/** In the package bucket. It stands apart from the pages, so that a new schedule changes none of them. */
export const SCHEDULE_KEY = "static/schedule.json";

/** Seconds between two syncs, by mirror. */
export function scheduleOf(
  mirrors: readonly { readonly name: string; readonly every: number }[],
): Record<string, { every: number }> {
  return Object.fromEntries(mirrors.map(({ name, every }) => [name, { every }]));
}

/** Returns a mirror's seconds between two syncs, if the parsed file lists it. */
export function intervalIn(schedule: unknown, name: string): number | undefined {
  const entry = isObject(schedule) && schedule[name];
  return isObject(entry) && typeof entry.every === "number" && entry.every > 0 ? entry.every : undefined;
}
