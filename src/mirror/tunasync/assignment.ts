import type { Mirror, Stage } from "../site/model";
import { digest } from "../hosts/digest";
import { fullMirrors } from "../site/sorts";

/** Results by count and name. Without them, rendering all workers would hash mirrors x workers x workers times. */
const winners = new Map<string, number>();

// Rendezvous hashing: a mirror's score for a worker depends on no other mirror or worker, so a new mirror moves
// nothing and a new worker takes only the mirrors that it wins.
function winner(name: string, count: number): number {
  const scores = Array.from({ length: count }, (_, index) => parseInt(digest([name, index + 1]), 16));
  return scores.indexOf(Math.max(...scores)) + 1;
}

/** Which of `count` workers, counted from 1, syncs the mirror. */
export function workerOf({ name, worker }: Mirror, count: number): number {
  if (worker !== undefined) return worker;
  const key = `${count} ${name}`;
  const found = winners.get(key) ?? winner(name, count);
  winners.set(key, found);
  return found;
}

/** The mirrors that a worker, counted from 1, syncs. There may be none. */
export function mirrorsOfWorker(stage: Stage, worker: number): Mirror[] {
  return fullMirrors(stage).filter((mirror) => workerOf(mirror, stage.workers.count) === worker);
}

/** What the manager calls a worker. */
export function workerName(worker: number): string {
  return `worker-${worker}`;
}

/** The names of each worker's mirrors, by the worker's name. */
export function assignment(stage: Stage): Record<string, string[]> {
  const workers = Array.from({ length: stage.workers.count }, (_, index) => index + 1);
  return Object.fromEntries(
    workers.map((worker) => [workerName(worker), mirrorsOfWorker(stage, worker).map(({ name }) => name)]),
  );
}

/** The former name of each of these mirrors that has one. */
export function renamesOf(mirrors: readonly Mirror[]): Record<string, string> {
  return Object.fromEntries(
    mirrors.flatMap(({ name, renamedFrom }) => (renamedFrom ? [[name, renamedFrom]] : [])),
  );
}

/** What else the manager's host knows of the full mirrors; `userdata/lib/deployed.py` reads it. */
export interface DeployedMirrors<Intervals> {
  readonly version: 1;
  readonly concurrent: number;
  /** Seconds between two syncs, by mirror. */
  readonly every: Intervals;
  readonly renames: Readonly<Record<string, string>>;
}

export function deployedMirrors<Intervals>(stage: Stage, every: Intervals): DeployedMirrors<Intervals> {
  return { version: 1, concurrent: stage.workers.concurrent, every, renames: renamesOf(fullMirrors(stage)) };
}
