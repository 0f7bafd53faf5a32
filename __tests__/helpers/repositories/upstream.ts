// An HTTP upstream on loopback, which tests can watch, change, spoil and stop.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";

const running = new Set<() => unknown>();
afterAll(() => running.forEach((stop) => stop()));

function inFolder(folder: string, path: string) {
  const file = ["", "index.html", "index.json"]
    .map((name) => join(folder, path, name))
    .find((each) => statSync(each, { throwIfNoEntry: false })?.isFile());
  return file && readFileSync(file);
}

/**
 * Serves `files` by their decoded paths, or a folder. Set `intercept` to answer a request another way: it is served as
 * usual unless that gives true.
 */
export async function httpUpstream(files: Record<string, string | Buffer> | string = {}, host = "127.0.0.1") {
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(request.url.slice(1));
    upstream.requests.push({ path, url: request.url, method: request.method, headers: request.headers });
    if (await upstream.intercept?.(path, response, request)) return;
    const body =
      typeof files === "string"
        ? inFolder(files, path)
        : Object.hasOwn(files, path)
          ? files[path]
          : undefined;
    if (body === undefined) return void response.writeHead(404).end();
    const etag = `"${createHash("md5").update(body).digest("hex")}"`;
    if (request.headers["if-none-match"] === etag) return void response.writeHead(304).end();
    response.writeHead(200, { etag, "content-length": Buffer.byteLength(body) }).end(body);
  });
  await once(server.listen(0, host), "listening");
  const { port } = server.address() as AddressInfo;
  const upstream = {
    url: `http://${host}:${port}/`,
    files: files as Record<string, string | Buffer>,
    requests: [],
    intercept: undefined,
    /** How often a path was asked for. */
    asked: (path: string) => upstream.requests.filter((request) => request.path === path).length,
    stop: () => server.close().closeAllConnections(),
    restart: () => once(server.listen(port, host), "listening"),
  };
  running.add(upstream.stop);
  return upstream;
}
