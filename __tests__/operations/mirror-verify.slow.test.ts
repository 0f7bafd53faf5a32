// Against the preview's nginx, with a proxy in front where the CDN has to fail.
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { startPreview } from "../../src/operations/preview/preview";
import { siteUrl, verifySite } from "../../src/operations/mirror/verify";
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
async function synced({ age = 60 } = {}) {
  const last_update_ts = Math.floor(Date.now() / 1000) - age;
  const rows = [
    { name: "added", status: "syncing" },
    ...["tools", "unprobed"].map((name) => ({ name, status: "success", last_update_ts })),
  ];
  const root = folderWith({ [STATUS]: JSON.stringify(rows), "added/dists/stable/x": "", "unprobed/a": "" });
  const { hello } = await publishApt(join(root, "tools"), { hello: "1.0" });
  return {
    url: await serve(root),
    remove: (path = `tools/${hello}`) => rmSync(join(root, path), { recursive: true }),
  };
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

const verify = (url: string, options = {}) => verifySite(stage, url, { pause: 0, ...options });
const results = ({ mirrors }) => Object.fromEntries(mirrors.map(({ name, result }) => [name, result]));
const failed = (reason) => ({ result: "failed", reason: expect.stringMatching(reason) });

test("a sound site passes, and a mirror in its first sync is only reported", async () => {
  const { url } = await synced();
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

test.each([{}, { [STATUS]: "[]" }])("a new stage that serves %j passes", async (files) => {
  const found = await verify(await serve(folderWith(files)));
  expect(found.passed).toBe(true);
  expect(results(found)).toEqual({ added: "pending", tools: "pending", unprobed: "pending" });
});

test("a stale mirror holds up no release", async () => {
  const found = await verify((await synced({ age: 86_400 })).url);
  expect([found.passed, results(found).tools]).toEqual([true, "warning"]);
});

test("a mirror that has lost a package or its folder fails", async () => {
  const { url, remove } = await synced();
  remove();
  remove("unprobed");
  expect(await verify(url)).toMatchObject({
    passed: false,
    mirrors: [{ result: "pending" }, failed(/hello.* is missing/), failed("/unprobed/ is missing")],
  });
}, 60_000);

test("a stage that has lost its status does not pass for a new one", async () => {
  const { url, remove } = await synced();
  remove(STATUS);
  expect(await verify(url)).toMatchObject({ passed: false, status: failed("is missing") });
});

test("a status that is no list of jobs fails", async () => {
  const url = await serve(folderWith({ [STATUS]: "<html>" }));
  expect(await verify(url)).toMatchObject({ passed: false, status: failed("not a list") });
});

test.each([
  ["/", 503],
  [`/${STATUS}`, 500],
  ["/added/", 502],
  ["/tools/dists/stable/Release", 504],
  ["/tools/", 403],
])("%s answered with %i fails, after three attempts", async (path, code) => {
  let attempts = 0;
  const fail = (asked, response) => asked === path && ++attempts && response.writeHead(code).end();
  const { passed, portal, status, mirrors } = await verify(await behindCdn((await synced()).url, fail));
  expect([portal, status, ...mirrors].filter(({ result }) => result === "failed")).toMatchObject([
    failed(`answered with ${code}`),
  ]);
  expect([passed, attempts]).toEqual([false, 3]);
});

test("an error that passes is forgiven", async () => {
  let errors = 2;
  const fail = (asked, response) => asked === "/tools/" && errors-- > 0 && response.writeHead(502).end();
  expect(results(await verify(await behindCdn((await synced()).url, fail))).tools).toBe("passed");
});

test("a mirror whose connections are cut fails", async () => {
  const cut = (asked, response) => asked.startsWith("/tools/") && response.destroy();
  expect(results(await verify(await behindCdn((await synced()).url, cut))).tools).toBe("failed");
});

test("a site that never answers ends the command in time, with status 1", async () => {
  const url = await behindCdn("", () => true);
  const { status, stdout } = await mirrorform(["verify", "--site", file, "--url", url, "--timeout", "1"]);
  expect(stdout).toMatch(/portal +failed +Ran out of time/);
  expect(status).toBe(1);
}, 60_000);

test.each([
  "mirror.example.org",
  "ftp://example.org",
  "https://me:hunter2@example.org",
  "https://example.org/?a",
])("%s is refused as an address, and not repeated", (given) => {
  expect(() => siteUrl(given)).toThrow(/^error: the site's address is not a plain http or https URL\./);
});
