import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { packagePath } from "../../src/core/package";

export const MIRRORFORM = [process.execPath, packagePath("dist/src/cli/main.js")];
export const CDKTF = [process.execPath, require.resolve("cdktf-cli/bundle/bin/cdktf")];
export const LARGE_SITE = packagePath("__tests__/fixtures/sites/large.yaml");

export interface Measurement {
  readonly seconds: number;
  /** Peak resident memory of the Node process itself. */
  readonly megabytes: number;
}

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

/** Runs a Node program, which must succeed, or else fail with the `complaint` that is expected of it. */
export function runOnce(
  [node = "", ...args]: readonly string[],
  options: SpawnSyncOptions,
  complaint?: string,
): Measurement {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(node, [REPORT_MEMORY, ...args], {
    maxBuffer: Infinity,
    ...options,
  });
  const seconds = (performance.now() - start) / 1000;
  if (complaint === undefined ? status !== 0 : status !== 1 || !String(stderr).includes(complaint))
    throw new Error(`${args.join(" ")} exited ${status}:\n${String(stdout)}${String(stderr)}`);
  return { seconds, megabytes: Number(/peak-kilobytes (\d+)\s*$/.exec(String(stderr))?.[1]) / 1024 };
}

export function median(values: readonly number[]): number {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

export function medianOf(runs: readonly Measurement[]): Measurement {
  const middle = (key: keyof Measurement): number => median(runs.map((run) => run[key]));
  return { seconds: middle("seconds"), megabytes: middle("megabytes") };
}

/** The median of several runs, after one that fills the caches. */
export function measure(run: () => Measurement, runs = 5): Measurement {
  return byTurns({ run }, runs).run;
}

/** The same for several programs, by turns, so that a change in the machine's speed falls on all. */
export function byTurns<Name extends string>(
  programs: Record<Name, () => Measurement>,
  runs: number,
): Record<Name, Measurement> {
  const series = Object.entries<() => Measurement>(programs).map(([name, run]) => ({
    name,
    run,
    results: [] as Measurement[],
  }));
  for (let round = 0; round <= runs; round++) for (const { run, results } of series) results.push(run());
  const medians = series.map(({ name, results }) => [name, medianOf(results.slice(1))]);
  return Object.fromEntries(medians) as Record<Name, Measurement>;
}

export function ratio(name: string, ours: Measurement, theirs: Measurement, atMost?: number): Figure {
  const show = ({ seconds }: Measurement): string => `${seconds.toFixed(seconds < 0.1 ? 3 : 2)} s`;
  const target = atMost === undefined ? undefined : { atMost };
  const detail = `${show(ours)} against ${show(theirs)}`;
  return { name, value: ours.seconds / theirs.seconds, unit: "×", target, detail };
}
