// The HTTP of the local edge, which a preview shares.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

export type Headers = Readonly<Partial<Record<string, string>>>;

export interface Reply {
  readonly status: number;
  /** By their names in lower case. */
  readonly headers: Headers;
  readonly body?: Buffer | Readable | undefined;
}

export interface LocalServer {
  /** With no slash at the end. */
  readonly url: string;
  stop(): Promise<void>;
}

export const textReply = (status: number, text: string): Reply => ({
  status,
  headers: { "content-type": "text/plain; charset=utf-8" },
  body: Buffer.from(`${text}\n`),
});

/** With the values of a repeated header joined. */
export const headersOf = ({ headers }: Pick<IncomingMessage, "headers">): Headers =>
  Object.fromEntries(Object.entries(headers).map(([name, value = ""]) => [name, [value].flat().join(", ")]));

/** The one range that a request asks for, with its end included. Several, like none, mean the whole. */
export function rangeOf(
  header: string | undefined,
  size: number,
): { start: number; end: number } | undefined {
  const [, from = "", to = ""] = /^bytes=(\d*)-(\d*)$/.exec(header ?? "") ?? [];
  if (from === "") return to === "" ? undefined : { start: Math.max(0, size - Number(to)), end: size - 1 };
  const end = to === "" ? Infinity : Number(to);
  return end < Number(from) ? undefined : { start: Number(from), end: Math.min(end, size - 1) };
}

/** The answer to a request for a range. `read` gives its bytes. */
export async function rangeReply(
  { start, end }: { start: number; end: number },
  size: number,
  headers: Headers,
  read: () => Promise<Reply["body"]> | Reply["body"],
): Promise<Reply> {
  if (start >= size) return { status: 416, headers: { "content-range": `bytes */${size}` } };
  const described = {
    "content-range": `bytes ${start}-${end}/${size}`,
    "content-length": String(end - start + 1),
  };
  return { status: 206, headers: { ...headers, ...described }, body: await read() };
}

async function send(response: ServerResponse, { status, headers, body }: Reply): Promise<void> {
  const isWhole = body === undefined || Buffer.isBuffer(body);
  const length = isWhole && status !== 304 ? { "content-length": String(body?.length ?? 0) } : {};
  const given = Object.entries({ ...length, ...headers }).filter(([, value]) => value !== undefined);
  response.writeHead(status, Object.fromEntries(given));
  if (!isWhole && response.req.method !== "HEAD") return pipeline(body, response);
  if (!isWhole) body.destroy();
  response.end(isWhole ? body : undefined);
}

/** Serves on loopback. What `reply` throws is a 502 with its message. */
export async function serve(
  reply: (request: IncomingMessage) => Promise<Reply>,
  port = 0,
): Promise<LocalServer> {
  // Longer than clients keep an idle connection, or one of them would write to a closing one.
  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    reply(request)
      .catch((error: Error) => textReply(502, error.message))
      .then((found) => send(response, found))
      .catch(() => response.destroy());
  }).listen(port, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      if (!server.listening) return;
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
