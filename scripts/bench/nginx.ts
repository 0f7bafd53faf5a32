import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/core/package";
import { renderNginx } from "../../src/hosts";
import { linklessMount } from "../../src/preview/linkless";
import { startNginx, type Nginx } from "../../src/preview/nginx";
import { ADDRESS, freePort } from "../../src/preview/port";
import { writeFiles } from "../../src/preview/preview";
import { loadSite } from "../../src/site/load";
import type { Stage } from "../../src/site/model";
import { selectStage } from "../../src/site/stages";
import { ensureTools } from "../../src/toolchain/tools";
import { LARGE_SITE, median, type Figure, type Suite } from "./measure";

const COPIES = 10;
const CONTENT = "x".repeat(4096);
// A shared machine's speed changes within seconds, so rounds are short and many.
const ROUNDS = 41;
const WRK = ["--threads=1", "--connections=64", "--duration=1s"];

/** The large site's mirrors, ten times over. */
function largeStage(): Stage {
  const site = loadSite(LARGE_SITE);
  const stage = selectStage(site, site.stages[0]?.name);
  const mirrors = Array.from({ length: COPIES }, (_, copy) =>
    stage.mirrors.map((mirror) => ({ ...mirror, name: `${mirror.name}-${copy}` })),
  );
  return { ...stage, mirrors: mirrors.flat() };
}

/** In each mirror, the indexes and packages that the caching tests have for its kinds. */
function pathsOf({ mirrors }: Stage): string[] {
  const samples = readFileSync(packagePath("__tests__/fixtures/cache-paths.tsv"), "utf8")
    .split("\n")
    .map((line) => line.split("\t"));
  return samples.flatMap(([sampleKind, path = ""]) =>
    mirrors
      .filter(({ kind }) => kind.some((each) => each === sampleKind))
      .map(({ name }) => path.replace(/^\/[^/]+/, `/${name}`)),
  );
}

/** A plain static server, with the same keep-alive and logging as ours, and a process for each core or else ours. */
const bareConfig = (root: string, port: number, folder: string, processes?: number): string => `
daemon off;
pid "${folder}/nginx.pid";
error_log stderr warn;
worker_processes ${processes ?? "auto"};
events { worker_connections 4096; }
http {
  ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path "${folder}/${use}";`).join("\n")}
  access_log off;
  sendfile on;
  tcp_nopush on;
  keepalive_requests 10000;
  server { listen ${ADDRESS}:${port}${processes ? " reuseport" : ""}; root "${root}"; }
}`;

/** Has wrk ask for every path in turn. */
const SCRIPT = `
local requests, last = {}, 0
function init()
  for path in io.lines("paths") do requests[#requests + 1] = wrk.format("GET", path) end
end
function request()
  last = last % #requests + 1
  return requests[last]
end`;

function requestsPerSecond(port: number, cwd: string, env: NodeJS.ProcessEnv): number {
  const args = [...WRK, "--script=paths.lua", `http://${ADDRESS}:${port}`];
  const report = execFileSync("wrk", args, { cwd, env, encoding: "utf8" });
  if (/Non-2xx|Socket errors/.test(report)) throw new Error(`Some requests failed:\n${report}`);
  return Number(/Requests\/sec:\s*([\d.]+)/.exec(report)?.[1]);
}

type Config = (port: number, folder: string) => string;

interface Series {
  readonly port: number;
  /** Requests a second, in each round. */
  readonly rates: number[];
}

/** The median of each round's own ratio. */
function compare(name: string, ours: Series, bare: Series, atLeast?: number): Figure {
  return {
    name,
    value: median(ours.rates.map((rate, round) => rate / (bare.rates[round] ?? NaN))),
    unit: "×",
    target: atLeast === undefined ? undefined : { atLeast },
    detail: `${Math.round(median(ours.rates))} requests a second against ${Math.round(median(bare.rates))}`,
  };
}

export const nginx: Suite = async (scratch, inherited) => {
  const env = { ...inherited, ...(await ensureTools(["servers", "wrk"])) };
  const stage = largeStage();
  const paths = pathsOf(stage);
  const root = join(scratch, "tree");
  writeFiles(root, Object.fromEntries(paths.map((path) => [decodeURIComponent(path), CONTENT])));
  writeFiles(scratch, { paths: paths.join("\n"), "paths.lua": SCRIPT });

  const linkless = linklessMount(root, scratch, env);
  if (!linkless) throw new Error("This needs Linux, and the right to make a mount namespace.");

  const running: Nginx[] = [];
  const start = async (config: Config, launcher?: readonly string[]): Promise<Series> => {
    const port = await freePort();
    const folder = join(scratch, String(port));
    writeFiles(folder, { "nginx.conf": config(port, folder) });
    running.push(await startNginx(folder, env, { launcher }));
    return { port, rates: [] };
  };
  const ours =
    (linklessRoot?: string): Config =>
    (port, folder) => {
      const folders = { root, linklessRoot, configFolder: folder, runFolder: folder };
      return renderNginx(stage, { ...folders, address: ADDRESS, port })["nginx.conf"] ?? "";
    };
  try {
    const { processes } = stage.servers;
    const stock = await start((port, folder) => bareConfig(root, port, folder));
    const deployed = await start(ours(linkless.path), linkless.launcher);
    const alike = await start((port, folder) => bareConfig(root, port, folder, processes));
    const checking = await start(ours());

    const order = [stock, deployed, alike, checking];
    for (let round = 0; round < ROUNDS; round++)
      for (const { port, rates } of order.reverse()) rates.push(requestsPerSecond(port, scratch, env));

    const subject = `nginx as deployed for ${stage.mirrors.length} mirrors, on ${paths.length} small files`;
    return [
      compare(`${subject}, against a bare one with its ${processes} processes`, deployed, alike, 0.9),
      compare("The same against a bare one with a process for each core", deployed, stock, 0.9),
      compare("A preview that can make no mount, against the latter", checking, stock),
    ];
  } finally {
    await Promise.all(running.map((each) => each.stop()));
  }
};
