import { EventEmitter } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { z } from "@hono/zod-openapi";
import { formatProblem, UserError } from "../support/errors";
import { writeAtomic } from "../support/files";
import { ABANDONED_SECONDS, tryLock } from "../support/lock";
import { REPORT_FORMATS, reportFile } from "../operations/reports";
import { Run, type RunEvent } from "./schemas";

const FORMAT = 1;
const RECORD = z.object({ format: z.literal(FORMAT), run: Run });

/** The runs on disk, for their owner only: a folder each, with its record, its events, and its plan and reports. */
export class Store {
  /** Emits a run's id when its log has grown. */
  readonly grown = new EventEmitter().setMaxListeners(0);
  readonly close: () => void;
  private readonly root: string;

  constructor(folder: string) {
    this.root = join(folder, "runs");
    fs.mkdirSync(this.root, { recursive: true, mode: 0o700 });
    fs.chmodSync(folder, 0o700);
    const lock = tryLock(folder);
    if ("holder" in lock) {
      throw new UserError({
        message: `another server (process ${lock.holder}) is serving this project.`,
        fix: `Stop it first. If it is gone, try again in ${ABANDONED_SECONDS} s.`,
      });
    }
    this.close = lock.release;
  }

  /** One event a line. An event's id is its line's number. */
  log(id: string): string {
    return join(this.root, id, "events.jsonl");
  }

  out(id: string): string {
    return join(this.root, id, "out");
  }

  /** Oldest first. A record that is damaged, or in a later format, is left alone. */
  load(): Run[] {
    const runs = fs.readdirSync(this.root).flatMap((id) => {
      const file = join(this.root, id, "run.json");
      try {
        const { run } = RECORD.parse(JSON.parse(fs.readFileSync(file, "utf8")));
        if (run.id === id) return [run];
      } catch {
        // Told below.
      }
      console.error(
        formatProblem({ message: "can't read this run, so it is left out.", at: { file } }, "warning"),
      );
      return [];
    });
    return runs.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  }

  save(run: Run): void {
    fs.mkdirSync(this.out(run.id), { recursive: true, mode: 0o700 });
    writeAtomic(join(this.root, run.id, "run.json"), JSON.stringify({ format: FORMAT, run }), 0o600);
  }

  append(id: string, event: RunEvent): void {
    fs.appendFileSync(this.log(id), `${JSON.stringify(event)}\n`, { mode: 0o600 });
    this.grown.emit(id);
  }

  /** Cuts off the half line that a crash may have left. No reader was ever sent it. */
  mend(id: string): void {
    const log = this.log(id);
    if (fs.existsSync(log)) fs.truncateSync(log, fs.readFileSync(log).lastIndexOf("\n") + 1);
  }

  /** Removes the saved plan, which holds sensitive values, and keeps its reports. */
  dropPlan(id: string): void {
    const out = this.out(id);
    const reports = REPORT_FORMATS.map((format) => reportFile(out, format));
    for (const name of fs.existsSync(out) ? fs.readdirSync(out) : [])
      if (!reports.includes(join(out, name))) fs.rmSync(join(out, name), { force: true });
  }

  remove(id: string): void {
    fs.rmSync(join(this.root, id), { recursive: true, force: true });
  }
}
