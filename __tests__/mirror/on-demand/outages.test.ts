import { SECONDS } from "../../../src/mirror/on-demand/limits";
import { later, mirrorOf, npmPackage } from "./support";

const withA = () => mirrorOf("npm", (url) => npmPackage(url, "a", { "1.0.0": "one", "2.0.0": "two" }));
const answering =
  (status, headers = {}) =>
  (upstream) =>
    (upstream.intercept = (_, response) => response.writeHead(status, headers).end());

test.each([
  ["is gone", (upstream) => upstream.stop(), 503],
  ["hangs up", (upstream) => (upstream.intercept = (_, response) => response.destroy()), 503],
  ["answers 500", answering(500), 503],
  ["answers 429", answering(429), 503],
  ["answers 403", answering(403), 502],
  ["answers 401", answering(401), 502],
  ["redirects in a circle", answering(302, { location: "/a" }), 502],
])("when the upstream %s, what was seen is served, and the rest gets a 5xx", async (_, fail, status) => {
  const { get, upstream } = await withA();
  const { text } = await get("a");
  await get("a/-/a-1.0.0.tgz");
  expect((await get("typo")).status).toBe(404);
  expect(JSON.parse((await get("_status")).text)).toEqual({ version: 1, lastSuccess: expect.any(Number) });
  fail(upstream);
  later(7 * 86_400);
  expect(await get("a")).toMatchObject({
    status: 200,
    text,
    headers: { "cache-control": "public, max-age=0" },
  });
  expect((await get("a/-/a-1.0.0.tgz")).text).toBe("one");
  for (const path of ["a/-/a-2.0.0.tgz", "a/-/a-3.0.0.tgz", "b", "b/-/b-1.0.0.tgz", "typo"])
    expect([path, await get(path)]).toMatchObject([
      path,
      { status, headers: { "cache-control": "no-store" } },
    ]);
  const { lastFailure, lastSuccess } = JSON.parse((await get("_status")).text);
  expect(lastFailure).toBeGreaterThan(lastSuccess);
});

test("a 404 that a client needs on its way is repeated in an outage, and none is invented", async () => {
  const { get, upstream } = await mirrorOf("go");
  await get("example.org/@v/list");
  upstream.stop();
  later(3600);
  expect([(await get("example.org/@v/list")).status, (await get("example.org/b/@v/list")).status]).toEqual([
    404, 503,
  ]);
});

test("what was missing is found as soon as it is published", async () => {
  const { get, upstream } = await mirrorOf("files");
  await get("a");
  upstream.files.a = "here";
  expect((await get("a")).text).toBe("here");
});

test("an upstream that asks for a pause gets it, and the client is told", async () => {
  const { get, upstream } = await withA();
  answering(429, { "retry-after": "120" })(upstream);
  await get("a");
  upstream.intercept = undefined;
  later(100);
  expect(await get("a")).toMatchObject({ status: 503, headers: { "retry-after": "20" } });
  expect(upstream.requests).toHaveLength(1);
  later(21);
  expect((await get("a")).status).toBe(200);
});

test("after a failure, a kept index is served for a while without asking again", async () => {
  const { get, upstream } = await withA();
  await get("a");
  answering(500)(upstream);
  later(61);
  for (let round = 0; round < 3; round++) await get("a");
  expect(upstream.requests).toHaveLength(2);
  later(SECONDS.pause + 1);
  await get("a");
  expect(upstream.requests).toHaveLength(3);
});

test("all who wait for one fetch share its failure", async () => {
  const { get, upstream } = await withA();
  upstream.intercept = (_, response) => setTimeout(() => response.writeHead(500).end(), 1000);
  const answers = await Promise.all(Array.from({ length: 10 }, () => get("a")));
  expect([new Set(answers.map(({ status }) => status)), upstream.requests.length]).toEqual([
    new Set([503]),
    1,
  ]);
});
