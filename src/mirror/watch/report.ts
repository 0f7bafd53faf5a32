import { HOUR } from "../../support/units";
import type { Assessment } from "./assess";
import { WATCH_METRICS } from "./contract";

export type Measurement = readonly [name: string, unit: "Count" | "Seconds" | "None", value: number];

/** The metrics of one run. A custom metric costs $0.30 a month, so these describe the whole stage. */
export function measure(assessments: readonly Assessment[], statusAge: number): Measurement[] {
  return [
    [WATCH_METRICS.staleMirrors, "Count", assessments.filter(({ notes }) => notes.late).length],
    [
      WATCH_METRICS.brokenMirrors,
      "Count",
      assessments.filter(({ notes }) => notes.broken ?? notes.loss).length,
    ],
    [WATCH_METRICS.statusAge, "Seconds", statusAge],
    [WATCH_METRICS.worstAgeRatio, "None", Math.max(0, ...assessments.map(({ ratio }) => ratio))],
  ];
}

/** A mirror's line in the log, from which the dashboard makes its table. */
export function logEntry({ mirror, notes, fresh, ratio }: Assessment): object {
  const round = (value: number): number => Math.round(value * 100) / 100;
  return {
    mirror: mirror.name,
    state: fresh.state,
    age: fresh.age,
    ageHours: fresh.age === undefined ? undefined : round(fresh.age / HOUR),
    ageRatio: round(ratio),
    size: fresh.size,
    probe: notes.probed?.verdict,
    reason: notes.probed?.reason,
    repairs: notes.broken?.repairs,
    loss: notes.loss,
  };
}
