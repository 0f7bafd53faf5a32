import type { createColors } from "picocolors";
import { type Action, DOING, type EngineEvent, type Phase, PHASES } from "../operations/results";
import { duration, printable } from "../support/wording";

type Colors = ReturnType<typeof createColors>;

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const RESOURCES_SHOWN = 4;

export interface Screen {
  readonly columns: number;
  readonly rows: number;
  readonly colors: Colors;
}

interface Running {
  phase: Phase;
  done: number;
  readonly since: number;
  readonly resources: Map<string, { readonly action: Action; readonly since: number }>;
}

/** What is running now. Times are in milliseconds. */
export class Board {
  private readonly stacks = new Map<string, Running>();

  /** How many seconds the stack has been running for, if it is. */
  elapsed(stack: string, now: number): number | undefined {
    const running = this.stacks.get(stack);
    return running && (now - running.since) / 1000;
  }

  record(event: EngineEvent, now: number): void {
    if (event.type === "message") return;
    if (event.type === "planned") return this.stacks.clear();
    if (event.type === "stack-planned" || event.type === "stack-ended") {
      this.stacks.delete(event.stack);
      return;
    }
    const running: Running = this.stacks.get(event.stack) ?? {
      phase: "apply",
      done: 0,
      since: now,
      resources: new Map(),
    };
    this.stacks.set(event.stack, running);
    if (event.type === "stack-phase") running.phase = event.phase;
    else if (event.type === "resource-started")
      running.resources.set(event.address, { action: event.action, since: now });
    else {
      running.resources.delete(event.address);
      if (event.succeeded && event.action !== "read") running.done += 1;
    }
  }

  /** Never wider or taller than the screen: a line that wraps or scrolls away can't be redrawn. */
  draw(now: number, { columns, rows, colors }: Screen): string[] {
    const spinner = SPINNER.charAt(Math.floor(now / 100) % SPINNER.length);
    const room = Math.floor((rows - 1) / Math.max(this.stacks.size, 1)) - 2;
    const line = (indent: string, lead: string, rest: string, since: number): string => {
      const time = duration((now - since) / 1000);
      const width = columns - 1 - 2 - time.length - 1;
      // An address says most at its end, so that is the part to keep.
      const text = lead.length + 8 < width ? `${lead} ${tail(rest, width - lead.length - 1)}` : lead;
      return `${indent} ${tail(text, width)} ${colors.dim(time)}`;
    };
    const lines = [...this.stacks].flatMap(([name, { phase, done, since, resources }]) => {
      const shown = [...resources].slice(0, Math.max(Math.min(room, RESOURCES_SHOWN), 0));
      const hidden = resources.size - shown.length;
      return [
        line(colors.cyan(spinner), `${name}:`, `${PHASES[phase]}${done > 0 ? `, ${done} done` : ""}`, since),
        ...shown.map(([address, resource]) =>
          line(" ", `  ${DOING[resource.action]}`, address, resource.since),
        ),
        ...(hidden > 0 && room >= 0 ? [colors.dim(tail(`    and ${hidden} more`, columns - 1))] : []),
      ];
    });
    return lines.slice(0, Math.max(rows - 1, 1));
  }
}

function tail(text: string, width: number): string {
  const safe = printable(text.replaceAll("\t", " "));
  return safe.length <= width ? safe : `…${safe.slice(safe.length - Math.max(width - 1, 0))}`;
}
