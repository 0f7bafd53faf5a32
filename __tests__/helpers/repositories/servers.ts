// What stands on either side of a mirror, on loopback: its upstream and its CDN.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { folderWith } from "../folders";
import { freePort } from "../ports";
import { start, until } from "../run";

async function serve(command: string[], port: number) {
  const { child, seen, done } = start(command);
  await until(async () => {
    if (child.exitCode !== null) throw new Error(`${command[0]} stopped: ${seen.stderr}`);
    const socket = connect(port, "127.0.0.1");
    const listening = await once(socket, "connect").then(Boolean, () => false);
    socket.destroy();
    return listening;
  }, command[0]);
  return async () => {
    child.kill();
    await done;
  };
}

// Started by root, both servers would change to a user who cannot enter the tests' folders.
const isRoot = userInfo().uid === 0;

/** An rsync daemon that offers `folder` at `url`. `settings` are further lines of its module. */
export async function startUpstream(folder: string, settings = "") {
  const port = await freePort();
  const home = folderWith();
  const config = join(home, "rsyncd.conf");
  writeFileSync(
    config,
    `use chroot = no\nreverse lookup = no\nlog file = ${home}/log\nlock file = ${home}/lock\n${isRoot ? "uid = 0\ngid = 0\n" : ""}[upstream]\npath = ${folder}\n${settings}\n`,
  );
  const daemon = [
    "rsync",
    "--daemon",
    "--no-detach",
    "--address=127.0.0.1",
    `--port=${port}`,
    `--config=${config}`,
  ];
  return {
    url: `rsync://127.0.0.1:${port}/upstream/`,
    log: () => readFileSync(join(home, "log"), "utf8"),
    stop: await serve(daemon, port),
  };
}

/**
 * nginx in the place of one CloudFront edge: it obeys the origin's Cache-Control and ignores the viewer's, revalidates
 * what has expired, and keeps query strings out of the key. Where the origin says nothing, it keeps a file for a day.
 */
export async function startEdge(origin: string) {
  const port = await freePort();
  const home = folderWith();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (use) => `${use}_temp_path ${use};`,
  );
  writeFileSync(
    join(home, "nginx.conf"),
    `${isRoot ? "user root;" : ""}
daemon off;
pid nginx.pid;
events {}
http {
  ${temporary.join("\n  ")}
  log_format outcome '$upstream_cache_status $status $uri';
  access_log access.log outcome;
  proxy_cache_path cache keys_zone=edge:1m inactive=1d;
  server {
    listen 127.0.0.1:${port};
    location / {
      proxy_pass ${new URL(origin).origin};
      proxy_http_version 1.1;
      proxy_cache edge;
      proxy_cache_key $uri;
      proxy_cache_revalidate on;
      proxy_cache_valid 200 301 302 1d;
      proxy_cache_valid 404 10s;
    }
  }
}
`,
  );
  const stop = await serve(["nginx", "-p", home, "-c", "nginx.conf", "-e", "stderr"], port);
  /** How each request for a path went, in order: `MISS 200`, `HIT 200`, `EXPIRED 200` and so on. */
  const outcomes = (path: string) =>
    readFileSync(join(home, "access.log"), "utf8")
      .split("\n")
      .filter((line) => line.endsWith(` ${path}`))
      .map((line) => line.slice(0, -path.length - 1));
  return { url: `http://127.0.0.1:${port}`, outcomes, stop };
}
