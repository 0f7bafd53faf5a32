// Several processes on one store, as Lambda runs them, and what takes real time.
import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { SECONDS } from "../../../src/mirror/on-demand/limits";
import { folderWith } from "../../helpers/folders";
import { previewProcess } from "../../helpers/preview";
import { sum } from "../../helpers/repositories/samples";
import { httpUpstream } from "../../helpers/repositories/upstream";
import { until } from "../../helpers/run";
import { siteFile } from "../../helpers/stacks";
import { ask } from "./support";

const JAR = "org/a/1.0/a-1.0.jar";
const content = randomBytes(12e6);
const running = [];
afterAll(() => Promise.all(running.map((preview) => preview.stop())));

async function setUp(kind, files) {
  const upstream = await httpUpstream(files);
  const [site, root] = [
    siteFile({ access: "public", mirrors: { m: { kind, upstream: upstream.url, refresh: "1s" } } }),
    folderWith(),
  ];
  const startOne = async () => running[running.push(await previewProcess(site, root)) - 1];
  return { upstream, root, startOne };
}
const maven = () => setUp("maven", { [JAR]: content, [`${JAR}.sha1`]: sum("sha1", content) });

test.concurrent(
  "fifty requests at once for a new file, across four processes, make one download",
  async () => {
    const { upstream, startOne } = await maven();
    const previews = await Promise.all([1, 2, 3, 4].map(startOne));
    upstream.intercept = () => sleep(300, false);
    const digests = await Promise.all(
      Array.from({ length: 50 }, async (_, n) => {
        const { url } = previews[n % 4];
        const [jar, checksum] = await Promise.all([ask(url, `/m/${JAR}`), ask(url, `/m/${JAR}.sha1`)]);
        return [sum("sha1", jar.bytes), checksum.text];
      }),
    );
    expect(new Set(digests.flat())).toEqual(new Set([sum("sha1", content)]));
    expect([upstream.asked(JAR), upstream.asked(`${JAR}.sha1`)]).toEqual([1, 1]);
  },
);

test.concurrent(
  "a fetch that is killed halfway leaves nothing that is served, and another process takes over",
  async () => {
    const { upstream, root, startOne } = await setUp("files", { a: content });
    const [victim, other] = await Promise.all([startOne(), startOne()]);
    let isHalfway = false;
    upstream.intercept = (_, response) => [
      response.writeHead(200).write(content.subarray(0, 9e6), () => (isHalfway = true)),
    ];
    const cutOff = ask(victim.url, "/m/a").catch((error) => error.code);
    await until(() => isHalfway, "half of the file");
    await victim.stop("SIGKILL");
    expect(await cutOff).toBe("ECONNRESET");
    expect(readdirSync(root, { recursive: true }).filter((path) => path.includes("_blobs"))).toEqual([]);

    upstream.intercept = (_, response) => response.writeHead(500).end();
    expect((await ask(other.url, "/m/a")).status).toBe(503);
    upstream.intercept = undefined;
    expect((await ask(other.url, "/m/a")).bytes.equals(content)).toBe(true);
  },
);

test.concurrent(
  "an index that takes longer than a request and a lease arrives whole, from one download",
  async () => {
    const index = JSON.stringify({ packages: {}, padding: "x".repeat(5e6) });
    const { upstream, startOne } = await setUp("conda", {});
    const previews = await Promise.all([startOne(), startOne()]);
    upstream.intercept = async (_, response) => {
      for (const piece of index.match(/[^]{1,1000000}/g))
        await sleep(((SECONDS.lease + 4) * 1000) / 6, response.write(piece));
      return response.end();
    };
    const path = "/m/noarch/repodata.json";
    const first = await ask(previews[0].url, path, { follow: false });
    expect(first).toMatchObject({
      status: 302,
      text: "",
      headers: { location: "/m/_wait/1/noarch/repodata.json", "cache-control": "no-store" },
    });
    expect((await ask(previews[1].url, first.headers.location)).text === index).toBe(true);
    expect(upstream.requests).toHaveLength(1);
  },
);

test.concurrent("an upstream that hangs gets a kept index served, and a 503 for the rest", async () => {
  const { upstream, startOne } = await setUp("files", { a: "kept" });
  const { url } = await startOne();
  await ask(url, "/m/a");
  upstream.intercept = () => true;
  await sleep(1100);
  const [kept, other] = await Promise.all([ask(url, "/m/a", { follow: false }), ask(url, "/m/b")]);
  expect([kept.text, other.status, other.text]).toEqual([
    "kept",
    503,
    "The upstream did not answer in time.\n",
  ]);
});

test.concurrent("one file that never comes doesn't keep the indexes from being refreshed", async () => {
  const { upstream, startOne } = await setUp("files", { a: "old" });
  const { url } = await startOne();
  await ask(url, "/m/a");
  upstream.intercept = (path) => path === "b";
  expect((await ask(url, "/m/b")).status).toBe(503);
  upstream.files.a = "new";
  expect((await ask(url, "/m/a")).text).toBe("new");
});
