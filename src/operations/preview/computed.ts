import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { STATUS_KEY } from "../../mirror/hosts/layout";
import { hasImages } from "../../mirror/kinds";
import { findImages } from "../../mirror/probe";
import type { Stage } from "../../mirror/site/model";
import { type Images, mirrorz, SCHEDULE_KEY, scheduleOf } from "../../mirror/status";
import { parseTunasyncStatus } from "../../mirror/tunasync/status";
import { fullMirrors } from "../../mirror/site/sorts";

export interface ComputedFiles {
  readonly port: number;
  readonly paths: readonly string[];
  stop(): void;
}

/** Answers for the files that the watcher and the sync stack publish, from what the site at `url` serves just then. */
export async function serveComputedFiles(stage: Stage, url: string, address: string): Promise<ComputedFiles> {
  const files = new Map<string, (stage: Stage, url: string) => Promise<object>>([
    ["/mirrorz.json", federation],
    ["/static/images.json", images],
    [`/${SCHEDULE_KEY}`, () => Promise.resolve(scheduleOf(fullMirrors(stage)))],
  ]);
  const server = createServer((request, response) => {
    const compute = files.get(request.url ?? "");
    if (!compute) {
      response.writeHead(404).end();
      return;
    }
    const headers = { "content-type": "application/json", "access-control-allow-origin": "*" };
    compute(stage, url).then(
      (body) => response.writeHead(200, headers).end(JSON.stringify(body)),
      () => response.writeHead(502).end(),
    );
  }).listen(0, address);
  await once(server, "listening");
  return {
    port: (server.address() as AddressInfo).port,
    paths: [...files.keys()],
    stop: () => {
      server.close().closeAllConnections();
    },
  };
}

async function images(stage: Stage, url: string): Promise<Images> {
  const found = fullMirrors(stage)
    .filter(({ kind }) => hasImages(kind))
    .map(async (mirror) => [mirror.name, await findImages(mirror, url).catch(() => [])] as const);
  return Object.fromEntries(await Promise.all(found));
}

async function federation(stage: Stage, url: string): Promise<object> {
  const { title, contact } = stage.portal;
  const states = parseTunasyncStatus(await (await fetch(`${url}/${STATUS_KEY}`)).text());
  return mirrorz(
    { name: stage.site, url, title, contact },
    fullMirrors(stage),
    states,
    await images(stage, url),
  );
}
