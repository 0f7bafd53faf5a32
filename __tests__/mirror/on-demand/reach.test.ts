// Where a mirror fetches from, and who gets its credentials.
import fc from "fast-check";
import { admit } from "../../../src/mirror/on-demand/filler/addresses";
import { BODY } from "../../helpers/repositories/samples";
import { httpUpstream } from "../../helpers/repositories/upstream";
import { ask, mirrorOf, npmPackage } from "./support";

const credentials = { ssm: "/mirror/token" };
const redirectingTo = (location) => (path, response) =>
  path === "a" && response.writeHead(302, { location }).end();
afterEach(() => delete process.env.MIRRORFORM_CREDENTIALS_M);

test.each([
  ["npm", "s3cret\n", "Bearer s3cret"],
  ["npm", "user:pa ss", `Basic ${Buffer.from("user:pa ss").toString("base64")}`],
  ["npm", "token abc", "token abc"],
  ["cargo", "s3cret", "s3cret"],
])("for %s, the secret %j is sent as %j", async (kind, secret, authorization) => {
  process.env.MIRRORFORM_CREDENTIALS_M = secret;
  const { get, upstream } = await mirrorOf(kind, {}, { credentials });
  await get("config.json", { headers: { authorization: "the client's", cookie: "a=b" } });
  expect(upstream.requests[0].headers).toMatchObject({ authorization });
  expect(upstream.requests[0].headers).not.toHaveProperty("cookie");
});

test("credentials follow a redirect on the upstream's own host, and go to no host that it links or redirects to", async () => {
  process.env.MIRRORFORM_CREDENTIALS_M = "s3cret";
  const other = await httpUpstream();
  const { "a/-/a-1.0.0.tgz": tarball, a: packument } = npmPackage(other.url, "a", { "1.0.0": BODY });
  Object.assign(other.files, { "a/-/a-1.0.0.tgz": tarball, "b.json": '{"versions":{}}' });
  const { get, upstream, holds, logged } = await mirrorOf("npm", { moved: packument }, { credentials });
  const targets = { a: "/moved", b: `${other.url}b.json` };
  upstream.intercept = (path, response) =>
    targets[path] && response.writeHead(307, { location: targets[path] }).end();

  expect([(await get("a/-/a-1.0.0.tgz")).text, (await get("b")).status]).toEqual([BODY, 200]);
  expect(new Set(upstream.requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set(["Bearer s3cret"]),
  );
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
  expect([holds("s3cret"), logged]).toEqual([false, []]);
});

test("npm's account API is not passed on, and a page under another name can't read the mirror", async () => {
  process.env.MIRRORFORM_CREDENTIALS_M = "s3cret";
  const { get, upstream } = await mirrorOf(
    "npm",
    { "-/whoami": "me", "-/npm/v1/tokens": "all" },
    { credentials },
  );
  for (const path of ["-/whoami", "-/npm/v1/tokens"]) expect((await get(path)).status).toBe(404);
  expect((await get("a", { headers: { host: "other.example.org" } })).status).toBe(403);
  expect(upstream.requests).toEqual([]);
});

test("a preview without the credentials says which variable takes them", async () => {
  await expect(mirrorOf("npm", {}, { credentials })).rejects.toThrow("MIRRORFORM_CREDENTIALS_M");
});

describe("a private address", () => {
  test.each([
    ["127.0.0.2", "127.0.0.2"],
    ["127.0.0.1", "localhost"],
  ])("of a server at %s, named %s, is reached only if the site file names it", async (address, host) => {
    const inside = await httpUpstream({ a: BODY }, address);
    for (const [privateHosts, status] of [
      [[], 502],
      [[host], 200],
    ]) {
      const { get, upstream } = await mirrorOf("files", {}, { privateHosts });
      upstream.intercept = redirectingTo(`${inside.url.replace(address, host)}a`);
      expect([(await get("a")).status, inside.requests.length]).toEqual([status, status === 200 ? 1 : 0]);
    }
  });

  // Judged with no connection.
  const mirror = { upstream: "https://example.org/", privateHosts: [] };
  test.each([
    "10.0.0.1",
    "172.16.0.1",
    "192.168.0.1",
    "169.254.0.1",
    "100.64.0.1",
    "0.0.0.0",
    "0x7f.1",
    "2130706433",
    "[::1]",
    "[fe80::1]",
    "[fd00::1]",
    "[::ffff:10.0.0.1]",
    "[64:ff9b::a00:1]",
  ])("such as %s is refused", (host) =>
    expect(() => admit(mirror, new URL(`https://${host}/`))).toThrow("private address"),
  );

  test.each(["http://example.org/", "file:///etc/hosts", "ftp://example.org/"])(
    "and so is %s, from an https upstream",
    (url) => expect(() => admit(mirror, new URL(url))).toThrow("not https:"),
  );
});

describe("a client's path", () => {
  const belowRoot = (files = {}) => mirrorOf("files", files, (url) => ({ upstream: `${url}root/` }));

  test("never leaves the upstream's root, however it is spelt", async () => {
    const { get, upstream } = await belowRoot();
    const pieces = [
      "..",
      ".",
      "/",
      "%2e",
      "%2E%2e",
      "%2f",
      "%5c",
      "\\",
      "%25",
      "%252e",
      "%00",
      "%",
      ";",
      ":",
      "@",
      "%3f",
      "%23",
      "a",
      "http:",
      "_wait/1/",
    ];
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { maxLength: 7 }), async (path) => {
        expect([400, 404]).toContain((await get(path.join(""))).status);
      }),
      { seed: 14, numRuns: 400 },
    );
    expect(upstream.requests.length).toBeGreaterThan(50);
    for (const { url, path } of upstream.requests) {
      expect(url).toMatch(/^\/root\/[^?#\\;]*$/);
      expect(path.split("/")).not.toContain("..");
    }
  });

  test.each([
    ["g++_1~a.deb", "g%2B%2B_1~a.deb"],
    ["g%2b%2b_1%7ea.deb", "g%2B%2B_1~a.deb"],
    ["a%20b%25%C3%A9", "a%20b%25%C3%A9"],
    ["a//./b:c?query", "a/b%3Ac"],
  ])("%s reaches the upstream as %s", async (path, expected) => {
    const { get, upstream } = await belowRoot({ [`root/${decodeURIComponent(expected)}`]: BODY });
    expect([(await get(path)).text, upstream.requests[0].url]).toEqual([BODY, `/root/${expected}`]);
  });

  test("is refused past its limit, and reaches no record of the store", async () => {
    const { get, url, upstream } = await belowRoot();
    expect((await get("a".repeat(1025))).status).toBe(414);
    for (const path of ["/m/_blobs/../records/a", "/m/_blobs/a", "/.mirrorform/store/m/notes/success.json"])
      expect([400, 404]).toContain((await ask(url, path)).status);
    expect(upstream.requests).toEqual([]);
  });
});

test("an upstream's page can run no script under the mirror's name", async () => {
  const { get, upstream } = await mirrorOf("files");
  upstream.intercept = (_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("<script>");
  expect((await get("")).headers).toMatchObject({
    "content-type": "text/html",
    "content-security-policy": "sandbox",
  });
  expect((await get("", { headers: { range: "bytes=0-" } })).headers["content-type"]).toBe(
    "application/octet-stream",
  );
});
