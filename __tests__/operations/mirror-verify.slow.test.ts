// Against the preview's nginx, with a proxy in front where the CDN has to fail.
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { startPreview } from "../../src/operations/preview/preview";
import { verifySite } from "../../src/operations/mirror/verify";
import { loadSite } from "../../src/mirror/site/load";
import { folderWith } from "../helpers/folders";
import { publishApt } from "../helpers/repositories/publish";
import { mirrorform } from "../helpers/run";
import { siteFile } from "../helpers/stacks";

const apt = { kind: "apt", upstream: "rsync://upstream.example.org/apt/", every: "1h" };
const file = siteFile({ mirrors: { added: apt, tools: apt, unprobed: { ...apt, probe: false } } });
const [stage] = loadSite(file).stages;
const STATUS = "static/tunasync.json";

const stops = [];
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

async function serve(root: string) {
  const preview = await startPreview(stage, { root });
  stops.push(preview.stop);
  return preview.url;
}

/** A site whose mirror `added` is in its first sync. */
async function synced() {
  const last_update_ts = Math.floor(Date.now() / 1000) - 60;
  const rows = [
    { name: "added", status: "syncing" },
    ...["tools", "unprobed"].map((name) => ({ name, status: "success", last_update_ts })),
  ];
  const root = folderWith({ [STATUS]: JSON.stringify(rows), "added/dists/stable/x": "", "unprobed/a": "" });
  await publishApt(join(root, "tools"), { hello: "1.0" });
  return serve(root);
}

/** Passes on each request that `intercept` doesn't take. */
async function behindCdn(origin: string, intercept) {
  const server = createServer((incoming, response) => {
    if (intercept(incoming.url, response)) return;
    request(origin + incoming.url, { method: incoming.method }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    ).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  stops.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const results = ({ mirrors }) => Object.fromEntries(mirrors.map(({ name, result }) => [name, result]));

test("a sound site passes, and a mirror in its first sync is only reported", async () => {
  const url = await synced();
  const env = { ...process.env, MIRRORFORM_URL: `${url}/` };
  const { status, stdout } = await mirrorform(["verify", "--site", file, "--json"], { env });
  const found = JSON.parse(stdout);
  expect(found).toMatchObject({
    url,
    passed: true,
    portal: { result: "passed" },
    status: { result: "passed" },
  });
  expect(results(found)).toEqual({ added: "pending", tools: "passed", unprobed: "skipped" });
  expect(status).toBe(0);
}, 60_000);

test("a mirror whose connections are cut fails", async () => {
  const cut = (asked, response) => asked.startsWith("/tools/") && response.destroy();
  expect(results(await verifySite(stage, await behindCdn(await synced(), cut), { pause: 0 })).tools).toBe(
    "failed",
  );
});

test("a site that never answers ends the command in time, with status 1", async () => {
  const url = await behindCdn("", () => true);
  const { status, stdout } = await mirrorform(["verify", "--site", file, "--url", url, "--timeout", "1"]);
  expect(stdout).toMatch(/portal +failed +Ran out of time/);
  expect(status).toBe(1);
}, 60_000);
