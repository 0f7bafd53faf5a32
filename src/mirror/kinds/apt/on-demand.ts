import { posix } from "node:path";
import type { Content, FileClaim, Part, Protocol, Route } from "../common/protocol";
import { capture, escapePath, field, folderOf, foldersAbove, numberOf, sections } from "../common/routing";

const RELEASE = /(^|\/)(InRelease|Release|Release\.gpg)$/;
const PACKAGE_INDEX = /^((?:.*\/)?(?:Packages|Sources))(?:\.(?:gz|xz|zst))?$/;
const FLAT_INDEX = /(^|\/)(Packages|Sources|Contents[^/]*)(\.\w+)?$/;
const BY_HASH = /(?:^|\/)by-hash\/\w+\/([\da-f]{32,128})$/;
const PACKAGE = /\.([ud]?deb|dsc)$|(^|\/)pool\/.*[^/]$/;
const MAX_SUITE_DEPTH = 4;

/** The lines under a field such as `SHA256:`. */
function checksums(paragraph: string, key: string): { digest: string; size: number; name: string }[] {
  const lines = capture(paragraph, new RegExp(String.raw`^${key}:.*\r?\n((?: .*\r?\n?)+)`, "m")) ?? "";
  return [...lines.matchAll(/^ ([\da-f]+) +(\d+) +(\S+)/gm)].map(([, digest = "", size, name = ""]) => ({
    digest,
    size: Number(size),
    name,
  }));
}

/** Like apt, this goes by the strongest hash that the Release has. */
async function partsOf(release: Content, suite: string): Promise<Part[]> {
  const text = await release.text();
  const algorithm = ["SHA512", "SHA256", "SHA1", "MD5Sum"].find((key) => checksums(text, key).length > 0);
  const hasByHash = field(text, "Acquire-By-Hash") === "yes";
  return (algorithm ? checksums(text, algorithm) : []).map(({ name, digest, size }) => {
    const path = posix.join(suite, name);
    const hashPath = `${folderOf(path)}by-hash/${algorithm}/${digest}`;
    const sources = hasByHash ? [hashPath, path].map(escapePath) : undefined;
    return { path, digest, size, hashPath, sources };
  });
}

async function* claimsOf(index: Content, path: string): AsyncGenerator<FileClaim> {
  // A flat repository's names start from the URL in the user's sources, which may be any folder above.
  const [, top] = /^(.*?\/|)dists\//.exec(path) ?? [];
  const bases = top === undefined ? foldersAbove(path) : [top];
  for await (const section of sections(index, /\r?\n\r?\n/)) {
    const entry = `${section}\n`;
    const name = field(entry, "Filename");
    const digest = field(entry, "SHA256") ?? field(entry, "SHA512") ?? field(entry, "MD5sum");
    const files =
      name === undefined
        ? checksums(entry, "Checksums-Sha256")
        : [{ name, digest, size: numberOf(field(entry, "Size")) }];
    const folder = name === undefined ? (field(entry, "Directory") ?? "") : "";
    for (const file of files)
      for (const base of bases)
        yield { path: posix.join(base, folder, file.name), digest: file.digest, size: file.size };
  }
}

/** Where the Release that names an index may be. A suite's name can hold slashes. */
function releasesAbove(path: string): string[] {
  const suites = foldersAbove(path).filter((folder) => /(^|\/)dists\/./.test(folder));
  const flat = path.replace(BY_HASH, "/").replace(/^\//, "");
  return (suites.length > 0 ? suites : [folderOf(flat)])
    .slice(0, MAX_SUITE_DEPTH)
    .map((at) => `${at}InRelease`);
}

function indexRoute(path: string): Route {
  const digest = capture(path, BY_HASH);
  const table = capture(path, PACKAGE_INDEX);
  return {
    partOf: releasesAbove(path),
    claim: digest === undefined ? undefined : () => Promise.resolve({ path, digest }),
    claims:
      table === undefined ? undefined : { table, scope: "repository", read: (all) => claimsOf(all, path) },
  };
}

export const protocol: Protocol = {
  remembersMissing: true,
  // apt 2.6 tries a 5xx with a body again later, and never ends if it has other requests for the same host.
  bareErrors: true,
  route(path) {
    if (RELEASE.test(path)) {
      const suite = folderOf(path);
      const group = ["InRelease", "Release", "Release.gpg"].map((name) => suite + name);
      return { group, parts: (release) => partsOf(release, suite) };
    }
    if (PACKAGE.test(path)) return { republished: true, claim: (lookup) => lookup.inKept() };
    const isIndex = /(^|\/)dists\/.*[^/]$/.test(path) || FLAT_INDEX.test(path) || BY_HASH.test(path);
    return isIndex ? indexRoute(path) : undefined;
  },
};
