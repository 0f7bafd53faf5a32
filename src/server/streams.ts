import { open } from "node:fs/promises";
import { StringDecoder } from "node:string_decoder";
import { LIMITS } from "./limits";
import { Refusal } from "./refusal";
import type { Runs } from "./runs";
import type { Store } from "./store";

const CHUNK_BYTES = 16 * 1024;

/**
 * Server-sent events. Each reader has its own place in the run's log, and the next chunk is read only when it has
 * taken the last. So a slow reader costs one chunk, holds up nobody and misses nothing.
 */
export class Streams {
  private count = 0;

  constructor(
    private readonly store: Store,
    private readonly runs: Runs,
  ) {}

  open(id: string, after: number): ReadableStream<Uint8Array> {
    if (this.count >= LIMITS.streams)
      throw new Refusal(429, "busy", { message: `${LIMITS.streams} streams are open already.` });
    const left = new AbortController();
    const frames = this.frames(id, after, left.signal);
    return new ReadableStream(
      {
        async pull(controller) {
          const { done, value } = await frames.next();
          if (left.signal.aborted) return;
          if (done) controller.close();
          else controller.enqueue(Buffer.from(value));
        },
        async cancel() {
          left.abort();
          await frames.return();
        },
      },
      // Nothing is opened or counted for a body that is never read, such as that of a HEAD request.
      { highWaterMark: 0 },
    );
  }

  private async *frames(id: string, after: number, left: AbortSignal): AsyncGenerator<string, void> {
    let hasNews = false;
    let wake = (): void => undefined;
    const notify = (): void => {
      hasNews = true;
      wake();
    };
    this.count++;
    this.store.grown.on(id, notify);
    left.addEventListener("abort", notify);
    let log;
    try {
      // The headers leave with this, even if no event is due.
      yield ": open\n\n";
      log = await open(this.store.log(id));
      const chunk = Buffer.alloc(CHUNK_BYTES);
      const decoder = new StringDecoder();
      let [number, partial] = [0, ""];
      while (!left.aborted) {
        // Noted before reading, so that what is written during the read is not missed.
        const ended = !this.runs.isLive(id);
        hasNews = false;
        const { bytesRead } = await log.read(chunk);
        const lines = (partial + decoder.write(chunk.subarray(0, bytesRead))).split("\n");
        partial = lines.pop() ?? "";
        const text = lines
          .map((line) => (++number > after ? `id: ${number}\ndata: ${line}\n\n` : ""))
          .join("");
        if (text !== "") yield text;
        if (bytesRead > 0 || hasNews) continue;
        if (ended) return;

        await new Promise<void>((resolve) => {
          const timer = setTimeout(resolve, LIMITS.heartbeatSeconds * 1000);
          wake = () => {
            clearTimeout(timer);
            resolve();
          };
        });
        if (!hasNews) yield ": heartbeat\n\n";
      }
    } finally {
      this.count--;
      this.store.grown.off(id, notify);
      await log?.close();
    }
  }
}
