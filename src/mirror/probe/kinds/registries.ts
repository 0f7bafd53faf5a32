import { below, type Client } from "../client";
import type { Checker } from "../search";
import { capture, unpack } from "../unpack";
import { type Claim, expectAny, expectEach, fetchClaimed, missing } from "../verify";

const MAX_PROJECTS = 5;
const MAX_ENTRIES = 50;

function firstMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches = [];
  for (const match of text.matchAll(pattern)) if (matches.push(match) === MAX_ENTRIES) break;
  return matches;
}

function linksOf(html: string, page: URL): URL[] {
  return firstMatches(html, /<a\s[^>]{0,500}?href="([^"]{1,2000})"/g).flatMap(([, link = ""]) =>
    URL.canParse(link, page.href) && link !== "../" ? [new URL(link, page)] : [],
  );
}

export const pypi: Checker = {
  marker: /^simple\/$/,
  usual: ["web/"],
  async check({ client, folder }) {
    const simple = folder.pathname.endsWith("/simple/") ? folder : below(folder, "simple/");
    const index = await client.first(simple, ["", "index.html"]);
    if (!index) return false;
    const projects = linksOf(index.start.toString(), index.url).filter((url) => client.isOnSite(url));
    let found = false;
    // Many projects have no files, and some have been withdrawn.
    for (const project of projects.slice(0, MAX_PROJECTS)) {
      const page = await client.get(project);
      if (!page) continue;
      found = true;
      const files = linksOf(page.start.toString(), page.url).map((url) => ({
        url,
        digest: capture(url.hash, /^#\w+=([\da-f]+)$/),
      }));
      if (files.length > 0) return expectEach(client, files.reverse(), page.url);
    }
    if (!found && projects[0] && projects.length <= MAX_PROJECTS) throw missing(projects[0], index.url);
    return false;
  },
};

export const conda: Checker = {
  marker: /^repodata\.json(\.zst)?$/,
  usual: ["noarch/", "linux-64/"],
  async check({ client, folder }) {
    const index = await client.first(folder, ["repodata.json.zst", "repodata.json"]);
    if (!index) return false;
    const entries = firstMatches(
      await unpack(index),
      /"([^"/]{1,255}\.(?:conda|tar\.bz2))":\s*\{([^{}]*)\}/g,
    );
    const packages = entries.map(([, file = "", entry = ""]) => ({
      url: below(folder, file),
      size: capture(entry, /"size":\s*(\d+)/),
      digest: capture(entry, /"sha256":\s*"(\w+)"/),
    }));
    // A channel has an index for each platform, even those it has no packages for.
    return packages.length > 0 && expectAny(client, packages, index.url);
  },
};

const COMPACT_GEM = /^([\w.-]+) (?:\S*,)?(\d[\w.-]*) [\da-f]{32}\n/gm;
/** In Ruby's Marshal format: a string, then a Gem::Version that holds another. */
const MARSHALLED_GEM = /I"[^]([\w.-]{1,120})[^][:;][^]{1,2}TU[^]{2,14}?\[[^]I"[^](\d[\w.]*)[^];/g;

export const rubygems: Checker = {
  marker: /^(versions|(latest_)?specs\.4\.8\.gz)$/,
  async check({ client, folder }) {
    const index = await client.first(folder, ["versions", "latest_specs.4.8.gz", "specs.4.8.gz"]);
    if (!index) return false;
    const pattern = index.url.pathname.endsWith(".gz") ? MARSHALLED_GEM : COMPACT_GEM;
    const gems = firstMatches(await unpack(index), pattern).map(([, name = "", version = ""]) => ({
      url: below(folder, `gems/${name}-${version}.gem`),
    }));
    return expectAny(client, gems, index.url);
  },
};

export const npm: Checker = {
  marker: /^(index\.json|-\/)$/,
  usual: ["npm/", "lodash/"],
  async check({ client, folder }) {
    const packument = await client.first(folder, ["index.json", ""]);
    if (!packument) return false;
    // A tarball's link may name the upstream, which npm replaces with the registry that it was given.
    const tarballs = firstMatches(
      packument.start.toString(),
      /"dist":\s*\{((?:[^{}]|\{[^{}]*\}){1,5000})/g,
    ).flatMap(([, dist = ""]): Claim[] => {
      const file = capture(dist, /"tarball":\s*"[^"]*\/(-\/[^"]+)"/);
      return file === undefined
        ? []
        : [{ url: below(folder, file), digest: capture(dist, /"shasum":\s*"(\w+)"/) }];
    });
    return tarballs.length > 0 && expectAny(client, tarballs.reverse(), packument.url);
  },
};

/** What the `.sha1` beside a file says of it. Some tools write the file's name before the digest. */
async function sha1Beside(client: Client, url: URL): Promise<{ claim: Claim; index: URL }> {
  const sum = await client.get(new URL(`${url.href}.sha1`));
  const digest = capture(sum?.start.toString() ?? "", /\b([\da-f]{40})\b/i);
  return { claim: { url, digest }, index: sum?.url ?? url };
}

export const maven: Checker = {
  marker: /^maven-metadata\.xml$/,
  usual: ["junit/junit/"],
  async check({ client, folder }) {
    const url = below(folder, "maven-metadata.xml");
    const { claim, index } = await sha1Beside(client, url);
    const metadata = await fetchClaimed(client, claim, index);
    const xml = metadata?.start.toString() ?? "";
    const artifact = capture(xml, /<artifactId>([^<]+)</);
    const version =
      capture(xml, /<release>([^<]+)</) ?? capture(xml, /<version>([^<]+)<\/version>\s*<\/versions>/);
    if (artifact === undefined || version === undefined || version.endsWith("-SNAPSHOT")) return false;
    const pom = await sha1Beside(client, below(folder, `${version}/${artifact}-${version}.pom`));
    return expectEach(client, [pom.claim], url);
  },
};
