// An on-demand npm mirror beside Verdaccio.
import { strictEqual } from "node:assert";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { Agent, get, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import pLimit from "p-limit";
import { freePort } from "../../src/operations/preview/port";
import { type Figure, median, ratio, runOnce, type Suite } from "./measure";
import { digestOf, type File, npmPackage, serveFiles } from "./registry";
import { type Running, startPreview, startServer } from "./servers";

const VERDACCIO = "verdaccio@6.8.0";
const [PACKAGES, VERSIONS, CONNECTIONS, ROUNDS] = [200, 100, 15, 5];
/** As npm sends them. */
const HEADERS = {
  accept: "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8, */*",
  "accept-encoding": "gzip,deflate",
};

interface Packument {
  readonly "dist-tags": { readonly latest: string };
  readonly versions: Partial<
    Record<string, { readonly dist: { readonly tarball: string; readonly shasum: string } }>
  >;
}

async function download(url: string, agent: Agent): Promise<Buffer> {
  const [response] = (await once(get(url, { agent, headers: HEADERS }), "response")) as [IncomingMessage];
  const body = await buffer(response);
  strictEqual(response.statusCode, 200, url);
  return response.headers["content-encoding"] === "gzip" ? gunzipSync(body) : body;
}

/** The seconds that it takes to get each package's index, and the tarball that this links to. */
async function install(registry: string, names: readonly string[]): Promise<number> {
  const agent = new Agent({ keepAlive: true, maxSockets: CONNECTIONS });
  const limit = pLimit(CONNECTIONS);
  const one = async (name: string): Promise<void> => {
    const packument = JSON.parse((await download(`${registry}/${name}`, agent)).toString()) as Packument;
    const { tarball = "", shasum } = packument.versions[packument["dist-tags"].latest]?.dist ?? {};
    strictEqual(Object.keys(packument.versions).length, VERSIONS);
    strictEqual(tarball.startsWith(registry), true, tarball);
    strictEqual(digestOf("sha1", [await download(tarball, agent)]), shasum);
  };
  const start = performance.now();
  await Promise.all(names.map((name) => limit(() => one(name))));
  agent.destroy();
  return (performance.now() - start) / 1000;
}

async function startVerdaccio(installed: string, folder: string, upstream: string): Promise<Running> {
  const config = {
    storage: join(folder, "storage"),
    uplinks: { upstream: { url: upstream } },
    packages: { "**": { access: "$all", proxy: "upstream" } },
    web: { enable: false },
    log: { type: "stdout", level: "fatal" },
  };
  writeFileSync(join(folder, "config.yaml"), JSON.stringify(config));
  const address = `127.0.0.1:${await freePort()}`;
  const program = join(installed, "node_modules/verdaccio/bin/verdaccio");
  return startServer(
    [program, "--config", join(folder, "config.yaml"), "--listen", address],
    `http://${address}`,
  );
}

export const onDemand: Suite = async (scratch): Promise<Figure[]> => {
  runOnce(["npm", "install", "--prefix", scratch, "--no-audit", "--ignore-scripts", VERDACCIO], {});
  const files = new Map<string, File>();
  const upstream = await serveFiles(files);
  const names = Array.from({ length: PACKAGES }, (_, n) => `package-${n}`);
  for (const [path, file] of names.flatMap((name) => npmPackage(upstream.url, name, VERSIONS)))
    files.set(path, file);

  const contenders = [
    (folder: string) => startPreview(folder, "npm", upstream.url),
    (folder: string) => startVerdaccio(scratch, folder, upstream.url),
  ].map((start) => ({ start, empty: [] as number[], full: [] as number[] }));
  try {
    for (let round = 0; round < ROUNDS; round++)
      for (const { start, empty, full } of contenders) {
        const server = await start(mkdtempSync(join(scratch, "store-")));
        try {
          empty.push(await install(server.url, names));
          full.push(await install(server.url, names));
        } finally {
          await server.stop();
        }
      }
  } finally {
    await upstream.stop();
  }
  const compare = (store: "empty" | "full", atMost: number): Figure => {
    const [ours = NaN, theirs = NaN] = contenders.map((each) => median(each[store]));
    return ratio(
      `${PACKAGES} npm packages from ${store === "empty" ? "an empty" : "a full"} store, against ${VERDACCIO}`,
      ours,
      theirs,
      atMost,
    );
  };
  return [compare("empty", 1), compare("full", 0.5)];
};
