import type { Candidate, KindProbe } from "../common/definition";
import {
  below,
  Broken,
  capture,
  type Claim,
  type Client,
  type Download,
  expectEach,
  fetchClaimed,
  field,
  list,
  missing,
  paragraphs,
  rankFolders,
  Unknown,
} from "../common/probing";
import type { AptLayout } from "./help";

const RELEASE_FILES = ["InRelease", "Release"];
const MAX_SUITES = 4;
const MAX_INDEXES = 36;

/** The Packages files that a Release names, the likeliest to be mirrored first. */
function indexesOf(release: string, suite: URL): Claim[] {
  const section = capture(release, /^SHA256:.*\n((?: .*\n)+)/m) ?? "";
  const lines = section.matchAll(/^ ([\da-f]{64}) +(\d+) +((?:\S+\/)?Packages(?:\.gz|\.xz|\.zst)?)$/gm);
  const rank = ({ url: { pathname } }: Claim): number =>
    (/\/main\/binary-/.test(pathname) ? 0 : 8) +
    (pathname.includes("/binary-amd64/") ? 0 : pathname.includes("/binary-arm64/") ? 2 : 4) +
    (pathname.endsWith("Packages") ? 1 : 0);
  return [...lines]
    .map(([, digest, size, path = ""]) => ({ url: below(suite, path), size, digest }))
    .sort((a, b) => rank(a) - rank(b));
}

/** A Release also names architectures and formats that a mirror leaves out, so this takes the first that is there. */
async function fetchIndex(client: Client, release: Download, text: string): Promise<Download> {
  const claims = indexesOf(text, release.url);
  if (!claims[0]) throw new Unknown(`${release.url.pathname} names no Packages file with a SHA-256.`);
  const byHash = field(text, "Acquire-By-Hash") === "yes";
  for (const claim of claims.slice(0, MAX_INDEXES)) {
    // Like apt, fall back on the plain name.
    const urls = byHash ? [below(claim.url, `by-hash/SHA256/${claim.digest ?? ""}`), claim.url] : [claim.url];
    for (const url of urls) {
      const index = await fetchClaimed(client, { ...claim, url }, release.url);
      if (index) return index;
    }
  }
  if (claims.length > MAX_INDEXES)
    throw new Unknown(`Found none of the first indexes of ${release.url.pathname}.`);
  throw missing(claims[0].url, release.url);
}

/** In a flat repository, names start from the URL in the user's sources, which may be any folder above. */
async function flatBase(client: Client, folder: URL, file: string): Promise<URL> {
  for (let base = folder; base.href.startsWith(client.root.href); base = new URL("..", base))
    if (await client.head(below(base, file))) return base;
  return folder;
}

async function checkSuite({ client, folder }: Candidate, suite: URL): Promise<boolean> {
  const release = await client.first(suite, RELEASE_FILES);
  if (!release) return false;
  if (release.size === 0) throw new Broken(`${release.url.pathname} is empty.`);
  const text = release.start.toString();
  const expiry = Date.parse(field(text, "Valid-Until") ?? "");
  if (expiry < Date.now())
    throw new Broken(`${release.url.pathname} expired at ${new Date(expiry).toISOString()}.`);

  const index = await fetchIndex(client, release, text);
  const entries = await client.unpack(index);
  if (entries.trim() === "") return true;
  const packages = paragraphs(entries).flatMap((entry) => {
    const file = field(entry, "Filename");
    return file === undefined || /^\w+:\/\//.test(file)
      ? []
      : [{ file, size: field(entry, "Size"), digest: field(entry, "SHA256") }];
  });
  const base = suite === folder && packages[0] ? await flatBase(client, folder, packages[0].file) : folder;
  return expectEach(
    client,
    packages.map(({ file, ...claim }) => ({ ...claim, url: below(base, file) })),
    index.url,
  );
}

export const probe: KindProbe<AptLayout> = {
  placeIn: ({ suites: [suffix = ""] = [] }, release) => ({ release: release + suffix }),
  marker: /^(dists\/|InRelease|Release)$/,
  skipped: ["dists/", "pool/", "by-hash/"],
  async check(candidate) {
    const { client, folder, listing, release } = candidate;
    const dists = listing && (await list(client, below(folder, "dists/")));
    const suites = dists
      ? rankFolders(dists, release)
          .slice(0, MAX_SUITES)
          .map(({ url }) => url)
      : [below(folder, `dists/${release ?? "stable"}/`)];
    for (const suite of suites) {
      if (await checkSuite(candidate, suite)) return true;
      const contents = dists && (await list(client, suite));
      if (contents?.entries.some(({ name }) => name === "main/"))
        throw new Broken(`${suite.pathname} has neither InRelease nor Release.`);
    }
    return checkSuite(candidate, folder);
  },
};
