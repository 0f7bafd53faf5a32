import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { packagePath } from "../../src/support/package";

export const MIRRORFORM = [process.execPath, packagePath("dist/src/cli/main.js")];
export const CDKTF = [process.execPath, require.resolve("cdktf-cli/bundle/bin/cdktf")];
export const LARGE_SITE = packagePath("__tests__/fixtures/sites/large.yaml");

/** One row of the benchmark's table. */
export interface Figure {
  readonly name: string;
  readonly value: number;
  readonly unit: "×" | " s" | " MB";
  /** Without it, the figure is only reported. */
  readonly target?: { readonly atMost: number } | { readonly atLeast: number };
  /** What the value was computed from. */
  readonly detail?: string;
}

export type Suite = (scratch: string, env: NodeJS.ProcessEnv) => Figure[] | Promise<Figure[]>;

export const REPORT_MEMORY = `--require=${packagePath("scripts/bench/report-memory.cjs")}`;

/** Runs a program, which must succeed, or else fail with the `complaint` that is expected of it. Returns its seconds. */
export function runOnce(command: readonly string[], options: SpawnSyncOptions, complaint?: string): number {
  const start = performance.now();
  standardErrorOf(command, options, complaint);
  return (performance.now() - start) / 1000;
}

/** The resident megabytes of a Node program itself. It takes a run of its own, since the probe slows Node's start. */
export function peakMemory([node = "", ...args]: readonly string[], options: SpawnSyncOptions): number {
  return megabytesIn(standardErrorOf([node, REPORT_MEMORY, ...args], options));
}

/** Reads what `REPORT_MEMORY` has a program print last. */
export const megabytesIn = (printed: string): number =>
  Number(/peak-kilobytes (\d+)\s*$/.exec(printed)?.[1]) / 1024;

function standardErrorOf(
  [program = "", ...args]: readonly string[],
  options: SpawnSyncOptions,
  complaint?: string,
): string {
  const { status, stdout, stderr } = spawnSync(program, args, { maxBuffer: Infinity, ...options });
  if (complaint === undefined ? status !== 0 : status !== 1 || !String(stderr).includes(complaint))
    throw new Error(`${args.join(" ")} exited ${status}:\n${String(stdout)}${String(stderr)}`);
  return String(stderr);
}

export function median(values: readonly number[]): number {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** The median of several runs, after one that fills the caches. */
export function measure(run: () => number, runs = 5): number {
  return byTurns({ run }, runs).run;
}

/** The same for several programs, by turns, so that a change in the machine's speed falls on all. */
export function byTurns<Name extends string>(
  programs: Record<Name, () => number>,
  runs: number,
): Record<Name, number> {
  const series = Object.entries<() => number>(programs).map(([name, run]) => ({
    name,
    run,
    results: [] as number[],
  }));
  for (let round = 0; round <= runs; round++) for (const { run, results } of series) results.push(run());
  const medians = series.map(({ name, results }) => [name, median(results.slice(1))]);
  return Object.fromEntries(medians) as Record<Name, number>;
}

/** Compares two times in seconds. */
export function ratio(name: string, ours: number, theirs: number, atMost?: number): Figure {
  const show = (seconds: number): string => `${seconds.toFixed(seconds < 0.1 ? 3 : 2)} s`;
  const target = atMost === undefined ? undefined : { atMost };
  const detail = `${show(ours)} against ${show(theirs)}`;
  return { name, value: ours / theirs, unit: "×", target, detail };
}
