import { type Loss, parseLoss } from "./loss";

/** What the manager knows of one mirror. Times are Unix seconds, and absent where tunasync says "never". */
export interface Row {
  readonly name: string;
  /** tunasync's own word, such as `success` or `pre-syncing`. It is text from outside. */
  readonly status: string;
  readonly lastSuccess?: number;
  readonly lastStarted?: number;
  /** The end of the last attempt, successful or not. */
  readonly lastEnded?: number;
  readonly nextRun?: number;
  /** As the job reported it, such as `9.00K`. It is text from outside. */
  readonly size?: string;
  /** What the guard has found, until a sync passes it. */
  readonly loss?: Loss;
}

/** The rows by mirror. */
export type Rows = ReadonlyMap<string, Row>;

const YEAR_10000 = 253_402_300_800;

/**
 * Reads `static/tunasync.json` or the manager's `/jobs`, as text or already parsed.
 * Rows that make no sense are left out, and anything but a list gives `undefined`.
 */
export function parseStatus(status: unknown): Rows | undefined {
  const list = typeof status === "string" ? parseJson(status) : status;
  if (!Array.isArray(list)) return undefined;

  const rows = new Map<string, Row>();
  for (const row of list.flatMap(toRow)) {
    // A mirror that has moved between workers is listed once for each.
    const other = rows.get(row.name);
    if (!other || lastActive(row) > lastActive(other)) rows.set(row.name, row);
  }
  return rows;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function toRow(entry: unknown): Row[] {
  if (typeof entry !== "object" || entry === null) return [];
  const { name, status, size, data_loss: loss, ...times } = entry as Record<string, unknown>;
  if (typeof name !== "string" || name === "") return [];
  return [
    {
      name,
      status: typeof status === "string" ? status : "none",
      lastSuccess: toTime(times.last_update_ts),
      lastStarted: toTime(times.last_started_ts),
      lastEnded: toTime(times.last_ended_ts),
      nextRun: toTime(times.next_schedule_ts),
      size: typeof size === "string" && size !== "" && size !== "unknown" ? size : undefined,
      loss: parseLoss(loss),
    },
  ];
}

function toTime(value: unknown): number | undefined {
  return typeof value === "number" && value >= 1 && value < YEAR_10000 ? Math.floor(value) : undefined;
}

function lastActive({ lastStarted = 0, lastEnded = 0, lastSuccess = 0 }: Row): number {
  return Math.max(lastStarted, lastEnded, lastSuccess);
}
