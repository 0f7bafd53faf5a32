import { EventEmitter } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { z } from "@hono/zod-openapi";
import { UserError } from "../support/errors";
import { writeAtomic } from "../support/files";
import { takeLock } from "../support/lock";
import { reportWarnings } from "../support/report";
import { REPORT_FORMATS, reportFile } from "../operations/reports";
import { Run, type RunEvent } from "./schemas";

const FORMAT = 1;
const RUN_FILE = z.object({ format: z.literal(FORMAT), run: Run });

/** The runs on disk, for their owner only: a folder each, with its record, its events, and its plan and reports. */
export class Store {
  /** Emits a run's id when its log has grown. */
  readonly grown = new EventEmitter().setMaxListeners(0);

  private constructor(
    private readonly root: string,
    /** Aborts if another server takes the folder's lock. */
    readonly lost: AbortSignal,
    readonly close: () => void,
  ) {}

  static async open(folder: string): Promise<Store> {
    const root = join(folder, "runs");
    fs.mkdirSync(root, { recursive: true, mode: 0o700 });
    fs.chmodSync(folder, 0o700);
    const lost = new AbortController();
    const lock = await takeLock(folder, { onLost: () => lost.abort() });
    if ("release" in lock) return new Store(root, lost.signal, () => lock.release());
    throw new UserError("locked", {
      message: `Another server (process ${lock.holder}) is serving this project.`,
      fix: "Stop it first.",
    });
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
        const { run } = RUN_FILE.parse(JSON.parse(fs.readFileSync(file, "utf8")));
        if (run.id === id) return [run];
      } catch {
        // Told below.
      }
      reportWarnings([{ message: "Can't read this run, so it is left out.", at: { file } }]);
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
  trimLog(id: string): void {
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
