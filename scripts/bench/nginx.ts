import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/support/package";
import { renderNginx } from "../../src/mirror/nginx/config";
import { linklessMount, type LinklessMount } from "../../src/operations/preview/linkless";
import { startNginx, type Nginx } from "../../src/operations/preview/nginx";
import { ADDRESS, freePort } from "../../src/operations/preview/port";
import { writeFiles } from "../../src/operations/preview/tree";
import { loadSite } from "../../src/mirror/site/load";
import type { Stage } from "../../src/mirror/site/model";
import { selectStage } from "../../src/mirror/site/select-stage";
import { ensureTools } from "../../src/sandbox/toolchain/tools";
import { LARGE_SITE, median, type Figure, type Suite } from "./measure";

const COPIES = 10;
const CONTENT = "x".repeat(4096);
const LARGE_MB = 16;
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

/** A static server as distributions set it up, with the same keep-alive and logging as ours. */
const bareConfig = (root: string, port: number, folder: string): string => `
daemon off;
pid "${folder}/nginx.pid";
error_log stderr warn;
worker_processes auto;
events { worker_connections 4096; }
http {
  ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path "${folder}/${use}";`).join("\n")}
  access_log off;
  sendfile on;
  tcp_nopush on;
  keepalive_requests 10000;
  server { listen ${ADDRESS}:${port}; root "${root}"; }
}`;

/** Has wrk ask in turn for every path that a file lists. */
const SCRIPT = `
local requests, last = {}, 0
function init(args)
  for path in io.lines(args[1]) do requests[#requests + 1] = wrk.format("GET", path) end
end
function request()
  last = last % #requests + 1
  return requests[last]
end`;

/** Where wrk and nginx share cores, the result tells as much of the scheduler as of nginx. */
const APART = { wrk: ["taskset", "-c", "0"], nginx: ["taskset", "-c", "1"] };
const SHARED = { wrk: [], nginx: [] };

interface Server {
  readonly config: (port: number, folder: string) => string;
  readonly launcher?: readonly string[];
}

interface Trial {
  /** The file that lists the paths. */
  readonly list: "small" | "large";
  readonly cores: Readonly<Record<"wrk" | "nginx", readonly string[]>>;
  readonly rounds: number;
}

function requestsPerSecond(port: number, trial: Trial, cwd: string, env: NodeJS.ProcessEnv): number {
  const wrk = ["wrk", ...WRK, "--script=paths.lua", `http://${ADDRESS}:${port}`, trial.list];
  const [program = "", ...args] = [...trial.cores.wrk, ...wrk];
  const report = execFileSync(program, args, { cwd, env, encoding: "utf8" });
  if (/Non-2xx|Socket errors/.test(report)) throw new Error(`Some requests failed:\n${report}`);
  return Number(/Requests\/sec:\s*([\d.]+)/.exec(report)?.[1]);
}

export const nginx: Suite = async (scratch, inherited) => {
  const env = { ...inherited, ...(await ensureTools(["servers", "wrk"])) };
  const stage = largeStage();
  const paths = pathsOf(stage);
  const root = join(scratch, "tree");
  const large = `/${stage.mirrors[0]?.name}/large.iso`;
  writeFiles(root, Object.fromEntries(paths.map((path) => [decodeURIComponent(path), CONTENT])));
  writeFiles(root, { [large]: "x".repeat(LARGE_MB << 20) });
  writeFiles(scratch, { small: paths.join("\n"), large, "paths.lua": SCRIPT });

  const linkless = linklessMount(root, scratch, env);
  if (!linkless) throw new Error("This needs Linux, and the right to make a mount namespace.");
  const ours = (mount?: LinklessMount): Server => ({
    launcher: mount?.launcher,
    config(port, folder) {
      const folders = { root, linklessRoot: mount?.path, configFolder: folder, runFolder: folder };
      return renderNginx(stage, { ...folders, address: ADDRESS, port })["nginx.conf"] ?? "";
    },
  });
  const bare: Server = { config: (port, folder) => bareConfig(root, port, folder) };

  /** The median of each round's own ratio to the bare server. */
  async function compare(name: string, server: Server, trial: Trial): Promise<Figure> {
    const running: Nginx[] = [];
    const start = async ({ config, launcher = [] }: Server): Promise<{ port: number; rates: number[] }> => {
      const port = await freePort();
      const folder = join(scratch, String(port));
      writeFiles(folder, { "nginx.conf": config(port, folder) });
      running.push(await startNginx(folder, env, { launcher: [...trial.cores.nginx, ...launcher] }));
      return { port, rates: [] };
    };
    try {
      const [floor, measured] = [await start(bare), await start(server)];
      const order = [floor, measured];
      for (let round = 0; round < trial.rounds; round++)
        for (const { port, rates } of order.reverse())
          rates.push(requestsPerSecond(port, trial, scratch, env));
      return {
        name,
        value: median(measured.rates.map((rate, round) => rate / (floor.rates[round] ?? NaN))),
        unit: "×",
        detail: `${Math.round(median(measured.rates))} requests a second against ${Math.round(median(floor.rates))}`,
      };
    } finally {
      await Promise.all(running.map((each) => each.stop()));
    }
  }

  // A shared machine's speed changes within seconds, so rounds are short and many.
  const main: Trial = { list: "small", cores: APART, rounds: 61 };
  const brief = { ...main, rounds: 15 };
  const subject = `nginx as deployed for ${stage.mirrors.length} mirrors, against a bare one, on ${paths.length} small files`;
  return [
    { ...(await compare(subject, ours(linkless), main)), target: { atLeast: 0.9 } },
    await compare("The same while both share all cores with wrk", ours(linkless), {
      ...brief,
      cores: SHARED,
    }),
    await compare(`On one file of ${LARGE_MB} MiB`, ours(linkless), { ...brief, list: "large" }),
    await compare("A preview that can make no mount, on the small files", ours(), brief),
  ];
};
