// An index, its signature and the indexes that it names always come from one moment.
import { gzipSync } from "node:zlib";
import { sum } from "../../helpers/repositories/samples";
import { aptRepository, later, mirrorOf, PACKAGES, SUITE } from "./support";

const RELEASE = `${SUITE}InRelease`;
const DEB = "pool/a_1_all.deb";
// With a byte order mark, odd spaces and a byte that is not UTF-8, none of which may be tidied.
const indexOf = (n) =>
  Buffer.concat([Buffer.from(`\uFEFF<?xml version='1.0' ?>\r\n<repomd  n="${n}"/>`), Buffer.from([0xff])]);

describe.each([
  ["yum", "repodata/repomd.xml", ".asc", (n) => `signature ${n}`],
  ["apt", "dists/a/Release", ".gpg", (n) => `signature ${n}`],
  ["pacman", "core/os/x86_64/core.db", ".sig", (n) => `signature ${n}`],
  ["maven", "org/a/maven-metadata.xml", ".sha1", (n) => sum("sha1", indexOf(n))],
  ["rustup", "dist/channel-rust-stable.toml", ".sha256", (n) => `${sum("sha256", indexOf(n))}  channel`],
  ["iso", "24.04/SHA256SUMS", ".gpg", (n) => `signature ${n}`],
])("%s's %s", (kind, index, suffix, proofOf) => {
  const proof = index + suffix;
  const pair = (n) => ({ [index]: indexOf(n), [proof]: proofOf(n) });
  const served = async (get) => ({ [index]: (await get(index)).bytes, [proof]: (await get(proof)).text });

  test("passes byte for byte, and keeps its signature when the upstream changes between the two requests", async () => {
    const { get, upstream } = await mirrorOf(kind, pair(1));
    await get(index);
    later(59);
    expect(await get(index)).toMatchObject({
      bytes: indexOf(1),
      headers: { "cache-control": "public, max-age=0" },
    });
    Object.assign(upstream.files, pair(2));
    later(5);
    expect((await get(proof)).text).toBe(proofOf(1));
    expect(await served(get)).toEqual(pair(2));
  });

  test("is fetched again when the upstream changes between the mirror's own two requests", async () => {
    const { get, upstream } = await mirrorOf(kind, pair(1));
    upstream.intercept = (path) => void (path === proof && Object.assign(upstream.files, pair(2)));
    expect(await served(get)).toEqual(pair(2));
  });

  test.each([index, proof])("stays as it was while the upstream has replaced only %s", async (first) => {
    const { get, upstream } = await mirrorOf(kind, pair(1));
    await get(index);
    upstream.files[first] = pair(2)[first];
    later(61);
    expect(await served(get)).toEqual(pair(1));
    Object.assign(upstream.files, pair(2));
    later(61);
    expect(await served(get)).toEqual(pair(2));
  });

  test("moves on without a signature that the upstream has left behind for good", async () => {
    const { get, upstream } = await mirrorOf(kind, pair(1));
    await get(index);
    upstream.files[index] = indexOf(2);
    for (const seconds of [61, 16 * 60]) {
      later(seconds);
      await get(index);
    }
    expect([(await get(index)).bytes, (await get(proof)).status]).toEqual([indexOf(2), 502]);
  });
});

describe.each([false, true])("apt's Packages, with by-hash %s", (byHash) => {
  const repository = (content) => aptRepository({ [DEB]: content }, { byHash });

  test("is that of the kept InRelease, however old", async () => {
    const { get, upstream } = await mirrorOf("apt", repository("1"));
    await get(RELEASE);
    await get(PACKAGES);
    Object.assign(upstream.files, repository("2"));
    later(3600);
    expect((await get(PACKAGES)).text).toBe(repository("1")[PACKAGES]);
  });

  test("comes with each new InRelease, so that an outage finds both", async () => {
    const { get, upstream } = await mirrorOf("apt", repository("1"));
    await get(RELEASE);
    await get(PACKAGES);
    Object.assign(upstream.files, repository("2"));
    later(61);
    await get(RELEASE);
    upstream.stop();
    later(3600);
    const hashPath = `${SUITE}main/binary-amd64/by-hash/SHA256/`;
    for (const [path, generation] of [
      [RELEASE, repository("2")[RELEASE]],
      [PACKAGES, repository("2")[PACKAGES]],
      ...["1", "2"].map((n) => [hashPath + sum("sha256", repository(n)[PACKAGES]), repository(n)[PACKAGES]]),
    ])
      expect([path, (await get(path)).text]).toEqual([path, generation]);
  });

  test("holds a new InRelease back until it has come", async () => {
    const { get, upstream } = await mirrorOf("apt", repository("1"));
    await get(RELEASE);
    await get(PACKAGES);
    upstream.files[RELEASE] = repository("2")[RELEASE];
    later(61);
    expect((await get(RELEASE)).text).toBe(repository("1")[RELEASE]);
  });

  test("is never another than the InRelease names", async () => {
    const { get, upstream } = await mirrorOf("apt", repository("1"));
    await get(RELEASE);
    Object.assign(upstream.files, repository("2"));
    expect(await get(PACKAGES)).toMatchObject(byHash ? { text: repository("1")[PACKAGES] } : { status: 502 });
    // The mismatch has shown that the InRelease is out of date.
    expect((await get(RELEASE)).text).toBe(repository(byHash ? "1" : "2")[RELEASE]);
  });
});

test("a Release.gpg of another Release holds up no InRelease, and is served once it is right", async () => {
  const release = (n) => ({ "dists/a/InRelease": `signed ${n}`, "dists/a/Release": `release ${n}` });
  const { get, upstream } = await mirrorOf("apt", { ...release(1), "dists/a/Release.gpg": "signature 1" });
  await get("dists/a/InRelease");
  Object.assign(upstream.files, release(2));
  later(61);
  expect((await get("dists/a/InRelease")).text).toBe("signed 2");
  upstream.files["dists/a/Release.gpg"] = "signature 2";
  expect((await get("dists/a/Release.gpg")).text).toBe("signature 2");
});

test("a checksum that has never fitted holds up no metadata", async () => {
  const path = "org/a/maven-metadata.xml";
  const { get } = await mirrorOf("maven", {
    [path]: "new",
    [`${path}.sha1`]: sum("sha1", "new"),
    [`${path}.md5`]: sum("md5", "old"),
  });
  expect([
    (await get(path)).text,
    (await get(`${path}.sha1`)).status,
    (await get(`${path}.md5`)).status,
  ]).toEqual(["new", 200, 502]);
});

test("a suite's name may hold slashes", async () => {
  const suite = "dists/jammy/vendor/7.0/";
  const { get, upstream } = await mirrorOf("apt", aptRepository({ [DEB]: "1" }, { suite }));
  await get(`${suite}InRelease`);
  upstream.files[`${suite}main/binary-amd64/Packages`] = "Package: other\n";
  expect((await get(`${suite}main/binary-amd64/Packages`)).status).toBe(502);
});

test("a flat repository's packages are checked too", async () => {
  const packages = `Package: a\nFilename: ./a_1_all.deb\nSHA256: ${sum("sha256", "right")}\n`;
  const { get } = await mirrorOf("apt", { "x/Packages.gz": gzipSync(packages), "x/a_1_all.deb": "wrong" });
  await get("x/./Packages.gz");
  expect((await get("x/./a_1_all.deb")).status).toBe(502);
});

test("a bucket that says 403 of what it lacks has a Release all the same", async () => {
  const { get, upstream } = await mirrorOf("apt", { "dists/a/Release": "Suite: a\n" });
  upstream.intercept = (path, response) => !(path in upstream.files) && response.writeHead(403).end();
  const statuses = [];
  for (const path of ["a/InRelease", "a/Release", "a/Release.gpg", "b/InRelease"])
    statuses.push((await get(`dists/${path}`)).status);
  expect(statuses).toEqual([404, 200, 404, 502]);
});
