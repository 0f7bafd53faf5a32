import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import os from "node:os";
import { dirname, join } from "node:path";
import { startPreview } from "../../../src/operations/preview/preview";
import { KINDS } from "../../../src/mirror/kinds";
import { mirror, stage } from "../../mirror/hosts/support";

const folder = mkdtempSync(join(os.tmpdir(), "mirrorform-serving-"));
const root = join(folder, "a $uri tree");
const DEB = "pool/main/a_1.0_all.deb";
const PAGE = "<html><head></head><body>as published</body></html>";

const files = {
  [`m/${DEB}`]: "0123456789",
  "m/pool/main/b_1.0_all.deb/file": "",
  "m/dists/bookworm/InRelease": "signed",
  "m/dists/bookworm/a b%41?é/<b>.txt": "odd",
  "m/.pool/a.iso": "image",
  "m/.~tmp~/a.deb": "secret",
  "m/simple/a/index.html": PAGE,
  "m/blob": PAGE,
  "m-removed/file": "secret",
  "static/tunasync.json": "[]",
  "../outside/file": "secret",
  "../outside/site/index.html": "secret",
  "../a $uri tree-2/m/file": "secret",
};
const links = {
  "m/dists/stable": "bookworm",
  "m/core/os/x86_64/a_1.0_all.deb": `../../../${DEB}`,
  "m/latest": ".",
  "m/absolute": join(root, "m/dists"),
  "m/24.04/a.iso": "../.pool/a.iso",
  "m/simple/b/index.html": "../../blob",
  "m/simple/c": "a",
  "m/out/relative-file": "../../../outside/file",
  "m/out/relative-folder": "../../../outside",
  "m/out/absolute-file": join(folder, "outside/file"),
  "m/out/absolute-folder": join(folder, "outside"),
  "m/out/chain": "relative-file",
  "m/out/InRelease": "relative-file",
  "m/out/page/index.html": "../relative-file",
  "m/out/twin": `${root}-2/m`,
  "m/out/removed": "../../m-removed",
  "m/out/root": "../..",
  "m/out/work": "../.~tmp~/a.deb",
  "m/out/loop": "loop",
  linked: "../outside",
};

function place(path, make) {
  mkdirSync(dirname(path), { recursive: true });
  make(path);
}

let preview, checking;
const get = (path, headers, from = preview) => fetch(`${from.url}${path}`, { redirect: "manual", headers });
const lifetime = ({ headers }) => Number(/^public, max-age=(\d+)$/.exec(headers.get("cache-control"))?.[1]);

beforeAll(async () => {
  for (const [path, text] of Object.entries(files)) place(join(root, path), (at) => writeFileSync(at, text));
  for (const [path, target] of Object.entries(links))
    place(join(root, path), (at) => symlinkSync(target, at));
  const mirrors = [mirror("m", { kind: ["apt"] }), mirror("linked"), mirror("all", { kind: KINDS })];
  preview = await startPreview(stage({ mirrors }), { root });

  // Where no namespace can be made, nginx checks for links itself.
  place(join(folder, "bin/unshare"), (at) => writeFileSync(at, "#!/bin/sh\nexit 1\n", { mode: 0o755 }));
  const env = jest.replaceProperty(process, "env", {
    ...process.env,
    PATH: `${join(folder, "bin")}:${process.env.PATH}`,
  });
  checking = await startPreview(stage({ mirrors }), { root });
  env.restore();
});

afterAll(async () => {
  await Promise.all([preview?.stop(), checking?.stop()]);
  rmSync(folder, { recursive: true });
});

test.each([
  ["/m/dists/stable/InRelease", "signed", 0, "text/plain"],
  ["/m/dists/bookworm/InRelease", "signed", 0, "text/plain"],
  ["/m/absolute/stable/InRelease", "signed", 0, "text/plain"],
  ["/m/dists/stable/a%20b%2541%3F%C3%A9/%3Cb%3E.txt", "odd", 60, "text/plain"],
  ["/m/core/os/x86_64/a_1.0_all.deb", "0123456789", 604_800, "application/vnd.debian.binary-package"],
  [`/m/latest/${DEB}`, "0123456789", 60, "application/vnd.debian.binary-package"],
  ["/m/24.04/a.iso", "image", 60, "application/x-iso9660-image"],
  ["/m/simple/a/", PAGE, 60, "text/html"],
  ["/m/simple/b/", PAGE, 60, "text/html"],
  ["/m/simple/c/", PAGE, 60, "text/html"],
  ["/static/tunasync.json", "[]", 60, "application/json"],
])("%s is served unchanged, with the lifetime and type of the name asked for", async (path, ...expected) => {
  for (const from of [preview, checking]) {
    const response = await get(path, {}, from);
    const type = response.headers.get("content-type").split(";")[0];
    expect([await response.text(), lifetime(response), type]).toEqual(expected);
  }
});

test.each([
  ...["relative", "absolute"].flatMap((way) =>
    ["file", "folder", "folder/", "folder/file", "folder/site/"].map((rest) => `/m/out/${way}-${rest}`),
  ),
  ...["chain", "InRelease", "page/", "twin/file", "removed/file", "root/", "work", "loop"].map(
    (rest) => `/m/out/${rest}`,
  ),
  ...["/linked", "/linked/", "/linked/file", "/.target/m/blob", "/m/pool/main/missing_1.0_all.deb"],
])("%s, which is no file of a mirror, is briefly not found", async (path) => {
  for (const from of [preview, checking]) {
    const response = await get(path, {}, from);
    expect([response.status, lifetime(response)]).toEqual([404, 10]);
  }
});

test.each([`/m/${DEB}`, "/m/core/os/x86_64/a_1.0_all.deb"])(
  "%s can be resumed and revalidated",
  async (path) => {
    const etag = (await get(path)).headers.get("etag");
    const part = await get(path, { range: "bytes=7-", "if-range": etag });
    expect([part.status, lifetime(part), await part.text()]).toEqual([206, 604_800, "789"]);
    const same = await get(path, { "if-none-match": etag });
    expect([same.status, lifetime(same)]).toEqual([304, 604_800]);
    const beyond = await get(path, { range: "bytes=99-" });
    expect([beyond.status, beyond.headers.get("cache-control")]).toEqual([
      416,
      expect.stringContaining("no-store"),
    ]);
  },
);

test.each(["/m/dists/stable", "/m/pool/main/b_1.0_all.deb", "/m/dists/stable/a%20b%2541%3F%C3%A9"])(
  "the folder %s redirects to its listing, and neither is cached for long",
  async (path) => {
    const redirect = await get(path);
    expect([redirect.status, redirect.headers.get("location"), lifetime(redirect)]).toEqual([
      301,
      `${path}/`,
      60,
    ]);
    const listing = await get(`${path}/`);
    expect([listing.status, lifetime(listing)]).toEqual([200, 60]);
    const page = await listing.text();
    expect(page).toMatch(/^<!doctype html>.*name="viewport"/s);
    expect(page).not.toContain("<b>");
  },
);

test("a replaced index is served at once", async () => {
  for (const text of ["old", "newer"]) {
    rmSync(join(root, "m/Release"), { force: true });
    writeFileSync(join(root, "m/Release"), text);
    expect(await (await get("/m/Release")).text()).toBe(text);
  }
});

test("a taken port and a missing root are named", async () => {
  const port = Number(new URL(preview.url).port);
  await expect(startPreview(stage(), { root, port })).rejects.toThrow(`Port ${port} is already in use`);
  await expect(startPreview(stage(), { root: join(root, "no") })).rejects.toThrow("does not exist");
  await expect(startPreview(stage(), { root: join(root, "m/blob") })).rejects.toThrow("is not a folder");
});

test("a second server gives the same ETag, and leaves no listener or file once stopped", async () => {
  const leftovers = () => readdirSync(folder).filter((name) => name.startsWith("mirrorform-preview-"));
  const scratch = jest.spyOn(os, "tmpdir").mockReturnValue(folder);
  const second = await startPreview(stage({ mirrors: [mirror("m")] }), { root });
  scratch.mockRestore();
  const { headers } = await fetch(`${second.url}/m/${DEB}`, { method: "HEAD" });
  const whileUp = leftovers();
  await second.stop();
  expect(headers.get("etag")).toMatch(/^"\w+-a"$/);
  expect(headers.get("etag")).toBe((await get(`/m/${DEB}`)).headers.get("etag"));
  expect([whileUp.length, leftovers()]).toEqual([1, []]);
  await expect(fetch(second.url)).rejects.toThrow();
});
