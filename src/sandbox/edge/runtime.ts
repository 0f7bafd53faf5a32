// One process of a Lambda function. It takes an event a line on one descriptor, and answers on another.
import dns from "node:dns";
import { readSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { isIP, Socket } from "node:net";
import { join } from "node:path";

const [EVENTS, RESULTS] = [3, 4];
const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/;

type Handler = (event: unknown) => Promise<unknown>;

/** Nothing in a sandbox reaches past this machine unasked, not even with a look-up. */
function keepToLoopback(): void {
  const refusal = (): Error =>
    Object.assign(new Error("The sandbox is offline."), {
      code: "the sandbox reaches only loopback without --online",
    });
  const { lookup } = dns;
  Object.assign(dns, {
    lookup: (host: string, ...rest: [(error: Error) => void]) =>
      LOOPBACK.test(host)
        ? lookup(host, ...(rest as [never]))
        : process.nextTick(rest.at(-1) ?? rest[0], refusal()),
  });
  const connect = Reflect.get(Socket.prototype, "connect") as (...args: unknown[]) => Socket;
  Socket.prototype.connect = function (this: Socket, ...args: unknown[]): Socket {
    const { host = "" } = args.flat()[0] as { host?: string };
    return isIP(host) && !LOOPBACK.test(host) ? this.destroy(refusal()) : connect.apply(this, args);
  };
}

/** Linux starts a process's peak at the size of its parent. */
const INHERITED = process.resourceUsage().maxRSS;

function peakMegabytes(): number {
  const { maxRSS } = process.resourceUsage();
  return (maxRSS > INHERITED ? maxRSS : process.memoryUsage.rss() / 1024) / 1024;
}

/** The read blocks, so that between two events no timer and no callback runs: Lambda freezes a process just so. */
function nextEvent(): unknown {
  const chunks: Buffer[] = [];
  while (chunks.at(-1)?.at(-1) !== 0x0a) {
    const chunk = Buffer.allocUnsafe(65_536);
    const length = readSync(EVENTS, chunk);
    if (length === 0) process.exit();
    chunks.push(chunk.subarray(0, length));
  }
  return JSON.parse(Buffer.concat(chunks).toString());
}

async function main([file = "", name = ""]: string[], isOnline: boolean): Promise<never> {
  if (!isOnline) keepToLoopback();
  const handler = (createRequire(__filename)(join(process.cwd(), file)) as Record<string, Handler>)[name];
  if (!handler) throw new Error(`${file} exports no ${name}.`);
  for (;;) {
    const result = await handler(nextEvent()).then(
      (value) => ({ payload: JSON.stringify(value ?? null) }),
      (error: Error) => ({ error: error.stack ?? String(error) }),
    );
    const line = Buffer.from(`${JSON.stringify({ ...result, megabytes: peakMegabytes() })}\n`);
    for (let written = 0; written < line.length;) written += writeSync(RESULTS, line, written);
  }
}

void main((process.argv[2] ?? "").split("."), process.argv[3] === "online");
