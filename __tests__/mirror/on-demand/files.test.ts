// A file is fetched once, checked, kept, and only then served.
import { rmSync, truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { BYTES } from "../../../src/mirror/on-demand/limits";
import { FolderStore } from "../../../src/mirror/on-demand/store/folder";
import { BODY, SAMPLES, sum, tar } from "../../helpers/repositories/samples";
import { aptRepository, later, mirrorOf, npmPackage, PACKAGES, SUITE } from "./support";

const WRONG = "x package";
const DEB = "pool/a_1_all.deb";
const TARBALL = "a/-/a-1.0.0.tgz";
const sample = (kind, ...indexes) => [kind, SAMPLES[kind][0], SAMPLES[kind][0], SAMPLES[kind][1], indexes];

// The kind, the path that the client asks for, the upstream's, its indexes, and those that the client reads first.
const CLAIMED = [
  sample(
    "apt",
    "dists/stable/InRelease",
    "dists/stable/Release",
    "dists/stable/main/binary-amd64/Packages.gz",
  ),
  ...["yum", "pacman", "conda", "maven", "node"].map((kind) => sample(kind)),
  ["npm", TARBALL, TARBALL, (url) => npmPackage(url, "a", { "1.0.0": BODY }), []],
  [
    "pypi",
    "files/a/a-1.tar.gz",
    "b/a-1.tar.gz",
    { "simple/a/": `<a href="/b/a-1.tar.gz#sha256=${sum("sha256")}">` },
    [],
  ],
  ["cargo", SAMPLES.cargo[0], SAMPLES.cargo[0], SAMPLES.cargo[1], []],
  [
    "rubygems",
    "gems/a-2b-1.1-x86_64-linux.gem",
    "gems/a-2b-1.1-x86_64-linux.gem",
    { "info/a-2b": `---\n1.1-x86_64-linux b:>= 0|checksum:${sum("sha256")},ruby:>= 2\n` },
    [],
  ],
  ["rustup", SAMPLES.rustup[0], SAMPLES.rustup[0], { [`${SAMPLES.rustup[0]}.sha256`]: sum("sha256") }, []],
];

describe.each(CLAIMED)("%s", (kind, path, source, indexes, first) => {
  async function withPackage(content) {
    const mirror = await mirrorOf(kind, (url) => ({
      ...(typeof indexes === "function" ? indexes(url) : indexes),
      [source]: content,
    }));
    for (const index of first) await mirror.get(index);
    return mirror;
  }

  test("no byte of a file that differs from its index is served or kept, and the right one is once it comes", async () => {
    const { get, holds, upstream, logged } = await withPackage(WRONG);
    expect(await get(path)).toMatchObject({
      status: 502,
      headers: { "x-mirrorform-reason": expect.stringContaining("is not what its index says") },
    });
    expect(holds(WRONG)).toBe(false);
    expect(logged.join()).toContain(path);
    upstream.files[source] = BODY;
    expect(await get(path)).toMatchObject({ status: 200, text: BODY });
  });

  test("a kept file takes two reads of the store and no request to the upstream, however old it is", async () => {
    const { get, upstream } = await withPackage(BODY);
    await get(path);
    later(400 * 86_400);
    upstream.requests.length = 0;
    const reads = ["read", "openBlob", "list"].map((name) => jest.spyOn(FolderStore.prototype, name));
    expect(await get(path)).toMatchObject({ status: 200, text: BODY });
    expect(reads.map(({ mock }) => mock.calls.length)).toEqual([1, 1, 0]);
    expect(upstream.requests).toEqual([]);
    jest.restoreAllMocks();
  });
});

describe("apk, whose index has the digest of a package's control part alone", () => {
  const parts = (data, claimed = data) => {
    const control = tar({ ".PKGINFO": `pkgname = a\ndatahash = ${sum("sha256", tar({ file: claimed }))}\n` });
    return {
      control,
      whole: Buffer.concat([tar({ ".SIGN.RSA.key": "signed" }), control, tar({ file: data })]),
    };
  };
  test.each([
    ["a sound package is served", parts("a"), 200],
    ["one whose data was changed is not", parts("b", "a"), 502],
    ["nor is another sound one", parts("b"), 502],
  ])("%s", async (_, { whole }, status) => {
    const checksum = Buffer.from(sum("sha1", parts("a").control), "hex").toString("base64");
    const index = Buffer.concat([
      tar({ ".SIGN.RSA.key": "x" }),
      tar({ APKINDEX: `C:Q1${checksum}\nP:a\nV:1-r0\n\n` }),
    ]);
    const { get } = await mirrorOf("apk", {
      "v3.20/main/x86_64/APKINDEX.tar.gz": index,
      "v3.20/main/x86_64/a-1-r0.apk": whole,
    });
    expect((await get("v3.20/main/x86_64/a-1-r0.apk")).status).toBe(status);
  });
});

test("the digests come from the kept index, which is not fetched again for each file", async () => {
  const { get, upstream } = await mirrorOf("npm", (url) =>
    npmPackage(url, "a", { "1.0.0": "one", "2.0.0": "two" }),
  );
  await get(TARBALL);
  later(3600);
  expect((await get("a/-/a-2.0.0.tgz")).text).toBe("two");
  expect(upstream.asked("a")).toBe(1);
});

test("a lock file's version that is newer than the kept index is found, and one that no index has is not fetched", async () => {
  const { get, upstream } = await mirrorOf("npm", (url) => npmPackage(url, "a", { "1.0.0": "one" }));
  await get("a");
  later(1);
  Object.assign(upstream.files, npmPackage(upstream.url, "a", { "1.0.0": "one", "2.0.0": "two" }), {
    "a/-/a-3.0.0.tgz": "3",
  });
  expect((await get("a/-/a-2.0.0.tgz")).text).toBe("two");
  expect((await get("a/-/a-3.0.0.tgz")).status).toBe(404);
  expect(upstream.asked("a/-/a-3.0.0.tgz")).toBe(0);
});

describe("a .deb that is published again under its name", () => {
  const update = async ({ get }) => [await get(`${SUITE}InRelease`), await get(PACKAGES)];

  test.each([false, true])(
    "is fetched again once the index says so (gone from it in between: %s)",
    async (hasGap) => {
      const mirror = await mirrorOf("apt", aptRepository({ [DEB]: "first", "pool/b_1_all.deb": "b" }));
      const { get, upstream, holds, logged } = mirror;
      await update(mirror);
      expect(await get(DEB)).toMatchObject({
        text: "first",
        headers: { "cache-control": "public, max-age=60" },
      });
      await get("pool/b_1_all.deb");
      for (const debs of [...(hasGap ? [{}] : []), { [DEB]: "other" }]) {
        Object.assign(upstream.files, aptRepository({ ...debs, "pool/b_1_all.deb": "b" }));
        later(61);
        await update(mirror);
      }
      expect((await get(DEB)).text).toBe("other");
      await get("pool/b_1_all.deb");
      expect([holds("first"), upstream.asked("pool/b_1_all.deb")]).toEqual([true, 1]);
      expect(logged).toEqual([expect.stringContaining(`${DEB}: The upstream has published other bytes`)]);
    },
  );

  test("and one that was kept before any index is checked when the first comes", async () => {
    const mirror = await mirrorOf("apt", { ...aptRepository({ [DEB]: "right" }), [DEB]: "wrong" });
    await mirror.get(DEB);
    await update(mirror);
    expect((await mirror.get(DEB)).status).toBe(502);
  });
});

test.each([
  "a_b-1.0-py3-none-any.whl",
  "A.B-1.0-py2.7.egg",
  "a-b-1.0.win-amd64-py2.7.exe",
  "a b-1!2+local.1.tar.gz",
])("PyPI's %s and its .metadata are found whatever their names say", async (filename) => {
  const file = {
    filename,
    url: `../../p/${encodeURIComponent(filename)}`,
    hashes: { sha256: sum("sha256") },
    "core-metadata": { sha256: sum("sha256", "meta") },
  };
  const { get, base } = await mirrorOf("pypi", {
    "simple/a-b/": JSON.stringify({ files: [file] }),
    [`p/${filename}`]: BODY,
    [`p/${filename}.metadata`]: "meta",
  });
  const [, path] = (await get("simple/A_b/")).text.split(base)[1].match(/^\/([^#]+)/);
  expect([(await get(path)).text, (await get(`${path}.metadata`)).text]).toEqual([BODY, "meta"]);
});

describe("a download that goes wrong is not kept", () => {
  test.each([
    [
      "it is cut short",
      (response) => response.writeHead(200, { "content-length": 99 }).write(WRONG, () => response.destroy()),
      503,
    ],
    [
      "its chunks are cut short",
      (response) => response.writeHead(200).write(WRONG, () => response.destroy()),
      503,
    ],
    ["it is only a range", (response) => response.writeHead(206).end(WRONG), 502],
    [
      "it is announced as too large",
      (response) => response.writeHead(200, { "content-length": BYTES.file + 1 }).write(WRONG),
      502,
    ],
    [
      "its encoding is unknown",
      (response) => response.writeHead(200, { "content-encoding": "br" }).end(WRONG),
      502,
    ],
  ])("%s", async (_, spoil, status) => {
    const { get, upstream, blobs } = await mirrorOf("files", { a: BODY });
    upstream.intercept = (_path, response) => [spoil(response)];
    expect([(await get("a")).status, blobs()]).toEqual([status, []]);
    upstream.intercept = undefined;
    expect((await get("a")).text).toBe(BODY);
  });
});

describe("a Content-Encoding that was not asked for", () => {
  const packed = gzipSync(BODY);
  test.each([
    ["stays on a file that is gzip itself", "a.tar.gz", packed],
    ["is undone on any other", "a.txt", Buffer.from(BODY)],
  ])("%s", async (_, path, expected) => {
    const { get, upstream } = await mirrorOf("files");
    upstream.intercept = (_path, response) =>
      response.writeHead(200, { "content-encoding": "gzip" }).end(packed);
    const { bytes, headers } = await get(path, { headers: { "accept-encoding": "gzip" } });
    expect([bytes, headers["content-encoding"]]).toEqual([expected, undefined]);
    expect(upstream.requests[0].headers["accept-encoding"]).toBe("identity");
  });

  test("is judged by the digest, where there is one", async () => {
    const { get, upstream } = await mirrorOf("npm", (url) => npmPackage(url, "a", { "1.0.0": packed }));
    upstream.intercept = (path, response) =>
      path === TARBALL && response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(packed));
    expect((await get(TARBALL)).bytes).toEqual(packed);
  });
});

test.each([
  ["deleted", (file) => rmSync(file)],
  ["left short by a power cut", (file) => truncateSync(file, 260)],
])("a file that was %s in the store is fetched again", async (_, spoil) => {
  const { get, blobs } = await mirrorOf("files", { a: BODY });
  await get("a");
  blobs().forEach(spoil);
  expect((await get("a")).text).toBe(BODY);
});

test("HEAD has the length, a range is a range, and a large file is a redirect that names no file", async () => {
  const large = "x".repeat(BYTES.inline + 1);
  const { get } = await mirrorOf("files", { small: BODY, large });
  expect(await get("small", { method: "HEAD" })).toMatchObject({
    status: 200,
    headers: { "content-length": "9" },
  });
  expect(await get("small", { headers: { range: "bytes=2-" } })).toMatchObject({
    status: 206,
    text: "package",
  });
  expect((await get("small", { headers: { range: "bytes=9-" } })).status).toBe(416);
  expect((await get("small", { headers: { "if-none-match": `"${sum("md5")}"` } })).status).toBe(304);
  expect((await get("large", { follow: false })).headers.location).toMatch(/^\/m\/_blobs\/[\da-f]{64}$/);
  expect((await get("large")).text === large).toBe(true);
});

test("a web page in the place of a file that has no digest is not kept", async () => {
  const path = "example.org/a/@v/v1.0.0.zip";
  const { get, blobs } = await mirrorOf("go", { [path]: "<!DOCTYPE html><p>Sign in" });
  expect([(await get(path)).status, blobs()]).toEqual([502, []]);
});

test.each(["ab", "ba"])(
  "of two suites that disagree on a package, the one read last counts (%s)",
  async ([first, last]) => {
    const { get, upstream } = await mirrorOf("apt");
    for (const [name, content] of [
      [first, "old"],
      [last, "new"],
    ]) {
      Object.assign(upstream.files, aptRepository({ [DEB]: content }, { suite: `dists/${name}/` }));
      await get(`dists/${name}/main/binary-amd64/Packages`);
      later(1);
    }
    expect((await get(DEB)).text).toBe("new");
  },
);

test("an index that was kept while the mirror had no kind is read once it has one", async () => {
  const plain = await mirrorOf("files", (url) => npmPackage(url, "a", { "1.0.0": BODY }));
  await plain.get("a");
  later(1);
  const { get } = await mirrorOf("npm", {}, { upstream: plain.upstream.url }, plain.root);
  expect((await get(TARBALL)).text).toBe(BODY);
});
