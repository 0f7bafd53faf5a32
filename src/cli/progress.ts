import type { LogUpdate } from "log-update";
import { createColors } from "picocolors";
import { DOING, type EngineEvent, PHASES } from "../operations/results";
import { duration, plural } from "../support/wording";
import { Board } from "./board";
import { printableLines } from "./format";
import { type CommonFlags, type CommonOptions, optionsOf } from "./options";
import { wantsColor } from "./output";
import { onInterrupt } from "./terminal";

interface Progress {
  readonly onEvent: (event: EngineEvent) => void;
  readonly signal: AbortSignal;
}

/**
 * Shows events on standard error, live on a terminal and as plain lines elsewhere. Until it is
 * closed, Ctrl-C aborts `signal` instead of ending the process.
 */
function progress(options: CommonFlags): Progress & { close: () => void } {
  const stream = process.stderr;
  const isLive = stream.isTTY && process.env.TERM !== "dumb" && !options.json;
  const colors = createColors(wantsColor(stream));
  const board = new Board();
  let live: LogUpdate | undefined;
  let drawn = false;
  let timer: NodeJS.Timeout | undefined;

  const erase = (): void => {
    if (drawn) live?.clear();
    drawn = false;
  };
  const draw = (): void => {
    const lines = board.draw(Date.now(), { columns: stream.columns || 80, rows: stream.rows || 24, colors });
    if (lines.length === 0) return erase();
    live?.(lines.join("\n"));
    drawn = true;
  };
  const say = (text: string): void => {
    erase();
    stream.write(`${text}\n`);
  };

  if (isLive) {
    // Left visible, the cursor needs no restoring however the process ends.
    void import("log-update").then((module) => (live = module.default.create(stream, { showCursor: true })));
    timer = setInterval(draw, 100).unref();
  }
  const interrupt = onInterrupt(say);

  return {
    signal: interrupt.signal,
    onEvent(event) {
      const now = Date.now();
      const text = describe(
        event,
        "stack" in event && event.stack ? board.elapsed(event.stack, now) : undefined,
      );
      board.record(event, now);
      if (event.type === "planned") erase();
      if (text === undefined || (isLive && isPassing(event))) return;
      const line = printableLines(text);
      say(isBad(event) ? colors.red(line) : isWarning(event) ? colors.yellow(line) : line);
    },
    close() {
      clearInterval(timer);
      erase();
      interrupt.release();
    },
  };
}

/** Runs an operation with the flags as its options. Its progress is off the screen by the time that it ends. */
export async function withProgress<Flags extends CommonFlags, T>(
  flags: Flags,
  operation: (options: Flags & CommonOptions & Progress) => Promise<T>,
): Promise<T> {
  const { close, ...io } = progress(flags);
  try {
    return await operation({ ...optionsOf(flags), ...io });
  } finally {
    close();
  }
}

function describe(event: EngineEvent, seconds: number | undefined): string | undefined {
  const took = seconds === undefined ? "" : ` (${duration(seconds)})`;
  switch (event.type) {
    case "message":
      return [event.stack, event.level === "warning" && "warning", event.text].filter(Boolean).join(": ");
    case "stack-phase":
      return `${event.stack}: ${PHASES[event.phase]}`;
    case "stack-planned": {
      if (event.certainty === "blocked") return `${event.stack}: blocked${took}`;
      const changes = event.changes === 0 ? "no changes" : plural(event.changes, "change");
      return `${event.stack}: planned, ${event.certainty}, ${changes}${took}`;
    }
    case "resource-started":
      return `${event.stack}: ${DOING[event.action]} ${event.address}`;
    case "resource-ended":
      return `${event.stack}: ${event.succeeded ? "done" : "failed"} ${DOING[event.action]} ${event.address} (${duration(event.seconds)})`;
    case "stack-ended":
      return `${event.stack}: ${event.result}${took}`;
    case "planned":
      return undefined;
  }
}

/** The live lines show these while they last, so they need no line of their own. */
function isPassing(event: EngineEvent): boolean {
  return (
    event.type === "stack-phase" ||
    event.type === "resource-started" ||
    (event.type === "resource-ended" && event.succeeded)
  );
}

function isBad(event: EngineEvent): boolean {
  return (
    (event.type === "resource-ended" && !event.succeeded) ||
    (event.type === "stack-planned" && event.certainty === "blocked") ||
    (event.type === "stack-ended" && event.result === "failed")
  );
}

function isWarning(event: EngineEvent): boolean {
  return event.type === "message" && event.level === "warning";
}
