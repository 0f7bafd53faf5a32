// Made-up registries on loopback, with indexes of the shape of real ones.
import { createHash, randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import { type LocalServer, serve, textReply } from "../../src/sandbox/edge/http";

/** A file, or what makes its chunks each time. */
export type File = Buffer | { readonly size: number; readonly chunks: () => Iterable<Buffer> };

export const digestOf = (
  algorithm: string,
  chunks: Iterable<Buffer>,
  as: "hex" | "base64" = "hex",
): string => {
  const hash = createHash(algorithm);
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest(as);
};

export function serveFiles(files: ReadonlyMap<string, File>): Promise<LocalServer> {
  return serve(({ url = "", headers }) => {
    const file = files.get(url.slice(1));
    if (!file) return Promise.resolve(textReply(404, "Not found."));
    // No file changes.
    const etag = '"1"';
    if (headers["if-none-match"] === etag) return Promise.resolve({ status: 304, headers: { etag } });
    if (Buffer.isBuffer(file)) return Promise.resolve({ status: 200, headers: { etag }, body: file });
    const described = { etag, "content-length": String(file.size) };
    return Promise.resolve({ status: 200, headers: described, body: Readable.from(file.chunks()) });
  });
}

const namesOf = (prefix: string, count: number, value: string): Record<string, string> =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${prefix}-${n}`, value]));

/** An npm package's document and its newest tarball, by path. Each version has about 1 kB, and 50 bytes more a dependency. */
export function npmPackage(url: string, name: string, count: number, dependencies = 8): [string, Buffer][] {
  const tarball = randomBytes(50_000);
  const pathOf = (version: string): string => `${name}/-/${name}-${version}.tgz`;
  const numbers = Array.from({ length: count }, (_, n) => `1.${n}.0`);
  const latest = numbers.at(-1) ?? "";
  const versions = numbers.map((version): [string, object] => {
    const content = [version === latest ? tarball : randomBytes(8)];
    const dist = {
      tarball: `${url}/${pathOf(version)}`,
      shasum: digestOf("sha1", content),
      integrity: `sha512-${digestOf("sha512", content, "base64")}`,
      signatures: [{ keyid: "SHA256:example", sig: randomBytes(70).toString("base64") }],
    };
    const manifest = {
      name,
      version,
      description: "A package that exists to be measured, with a description of the usual length.",
      main: "index.js",
      license: "MIT",
      repository: { type: "git", url: `git+https://git.example.org/${name}.git` },
      scripts: { build: "tsc --project .", test: "jest --coverage" },
      dependencies: namesOf("some-dependency", dependencies, `^${version}`),
      devDependencies: namesOf("development-tool", dependencies, "^2.0.0"),
      dist,
    };
    return [version, manifest];
  });
  const time = Object.fromEntries(
    ["created", "modified", ...numbers].map((key) => [key, "2020-01-01T00:00:00.000Z"]),
  );
  const packument = { name, "dist-tags": { latest }, versions: Object.fromEntries(versions), time };
  return [
    [name, Buffer.from(JSON.stringify(packument))],
    [pathOf(latest), tarball],
  ];
}

/** A conda index of at least so many bytes. Its last entry is `last-1-0.conda`, with this content. */
export function repodata(bytes: number, last: Buffer): Buffer {
  const depends = Object.keys(namesOf("library", 9, "")).map((name) => `${name} >=1.2.3,<2.0a0`);
  const entry = (name: string, content: Buffer): string =>
    `"${name}-1-0.conda":${JSON.stringify({
      build: "0",
      build_number: 0,
      depends,
      license: "BSD-3-Clause",
      md5: digestOf("md5", [content]),
      name,
      sha256: digestOf("sha256", [content]),
      size: content.length,
      subdir: "linux-64",
      timestamp: 1_700_000_000_000,
      version: "1",
    })}`;
  const chunks = [Buffer.from('{"info":{"subdir":"linux-64"},"packages":{},"packages.conda":{')];
  for (let size = 0; size < bytes; size += chunks.at(-1)?.length ?? 0) {
    const names = Object.keys(namesOf(`package-${chunks.length}`, 1000, ""));
    chunks.push(Buffer.from(names.map((name) => `${entry(name, Buffer.from(name))},`).join("")));
  }
  return Buffer.concat([...chunks, Buffer.from(`${entry("last", last)}}}`)]);
}
