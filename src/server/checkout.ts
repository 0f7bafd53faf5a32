import pLimit from "p-limit";
import { UserError } from "../support/errors";
import { suggest } from "../support/suggest";
import type { ProjectOptions } from "../operations/project";
import {
  type JobOptions,
  type Order,
  type Outcome,
  type Outline,
  type Results,
  runJob,
  type StageSnapshot,
} from "./jobs";
import { LIMITS } from "./limits";
import { Refusal } from "./refusal";

/** Shares one answer, or one failure, among all who ask while it is made or soon after. */
class Recent<T> {
  private readonly entries = new Map<string, { readonly answer: Promise<T>; expires: number }>();

  get(key: string, make: () => Promise<T>): Promise<T> {
    const known = this.entries.get(key);
    if (known && known.expires > Date.now()) return known.answer;
    const answer = make().finally(() => (entry.expires = Date.now() + LIMITS.cacheSeconds * 1000));
    const entry: { answer: Promise<T>; expires: number } = { answer, expires: Infinity };
    this.entries.set(key, entry);
    return answer;
  }

  clear(): void {
    this.entries.clear();
  }
}

/** The project on disk. One child reads it at a time, and its answer serves all clients. */
export class Checkout {
  private readonly inTurn = pLimit(1);
  private readonly outlines = new Recent<Outline>();
  private readonly surveys = new Recent<StageSnapshot>();
  private known?: Outline;
  private closed = false;
  private reading?: AbortController;

  constructor(
    private readonly project: ProjectOptions,
    private readonly start = runJob,
  ) {}

  /** How many runs may work at once. The stages of an app may share stacks. */
  get capacity(): number {
    return this.known?.isApp === false ? LIMITS.parallelRuns : 1;
  }

  async stages(): Promise<readonly string[]> {
    this.known = await this.outlines.get("", () => this.read("outline"));
    return this.known.stages;
  }

  /** Nothing but the name of a stage gets past this. */
  async require(stage: string): Promise<void> {
    if (this.known?.stages.includes(stage)) return;
    const stages = await this.stages();
    if (!stages.includes(stage))
      throw new Refusal(404, { message: `there is no stage "${stage}".`, fix: suggest(stage, stages) });
  }

  async survey(stage: string): Promise<StageSnapshot> {
    await this.require(stage);
    return this.surveys.get(stage, () => this.read("survey", stage));
  }

  async run(order: Order, options: JobOptions): Promise<Outcome> {
    try {
      return await this.start({ kind: "run", project: this.select(order.stage), order }, options);
    } finally {
      // Stages may share stacks.
      if (order.operation === "apply" || order.operation === "destroy") this.surveys.clear();
    }
  }

  /** Ends the reading, but no run. */
  close(): void {
    this.closed = true;
    this.reading?.abort();
  }

  private select(stage?: string): ProjectOptions {
    return { ...this.project, stage: this.known?.isWhole ? undefined : stage };
  }

  private read<K extends "outline" | "survey">(kind: K, stage?: string): Promise<Results[K]> {
    return this.inTurn(async () => {
      const reading = (this.reading = new AbortController());
      if (this.closed) reading.abort();
      const timer = setTimeout(() => reading.abort(), LIMITS.readingSeconds * 1000);
      try {
        return await this.start({ kind, project: this.select(stage) }, { signal: reading.signal });
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        const why = this.closed ? "the server is stopping." : `reading took over ${LIMITS.readingSeconds} s.`;
        throw new Refusal(503, reading.signal.aborted ? { message: why } : error.problems);
      } finally {
        clearTimeout(timer);
      }
    });
  }
}
