import { below } from "../client";
import { Broken, Unknown } from "../findings";
import type { Checker } from "../search";
import { capture, field, paragraphs, unpack } from "../unpack";
import { type Claim, expectEach, fetchClaimed, missing } from "../verify";

const ENTITIES: Partial<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** Reads an element of repomd or primary. Patterns, since a parser would refuse XML that was cut short. */
function yumClaim(xml: string, folder: URL, size: RegExp): Claim | undefined {
  const location = capture(xml, /<location\s([^>]{1,2000})>/) ?? "";
  const href = capture(location, /href=["']([^"']+)/)?.replace(
    /&(\w+);/g,
    (all, name: string) => ENTITIES[name] ?? all,
  );
  if (href === undefined || location.includes("xml:base") || /^\w+:\/\//.test(href)) return undefined;
  return {
    url: below(folder, href),
    size: capture(xml, size),
    digest: capture(xml, /<checksum[^>]{0,200}>(\w+)</),
  };
}

export const yum: Checker = {
  marker: /^repodata\/$/,
  async check({ client, folder, listing }) {
    const url = below(folder, "repodata/repomd.xml");
    const repomd = await client.get(url);
    if (!repomd) {
      if (listing?.entries.some(({ name }) => name === "repodata/"))
        throw new Broken(`${url.pathname} is missing.`);
      return false;
    }
    if (repomd.size === 0) throw new Broken(`${url.pathname} is empty.`);
    const data = repomd.start
      .toString()
      .split("<data ")
      .find((each) => /^type=["']primary["']/.test(each));
    const claim = yumClaim(data ?? "", folder, /<size>(\d+)</);
    if (!claim) throw new Unknown(`${url.pathname} names no primary index on this site.`);
    const primary = await fetchClaimed(client, claim, url);
    if (!primary) throw missing(claim.url, url);

    const xml = await unpack(primary);
    if (/\spackages="0"/.test(xml)) return true;
    const packages = xml
      .split("<package ", 200)
      .flatMap((each) => yumClaim(each, folder, /<size [^>]{0,200}package="(\d+)"/) ?? []);
    return expectEach(client, packages, primary.url);
  },
};

export const pacman: Checker = {
  marker: /\.db$/,
  usual: ["core/os/x86_64/"],
  async check({ client, folder, listing }) {
    // A database is named after its repository, which is one of the folders above it.
    const listed = listing?.entries.map(({ name }) => name).filter((name) => name.endsWith(".db")) ?? [];
    const guessed = folder.pathname
      .split("/")
      .filter(Boolean)
      .slice(-3)
      .map((name) => `${name}.db`);
    const database = await client.first(folder, listed.length > 0 ? listed.slice(0, 3) : guessed);
    if (!database) return false;
    const packages = (await unpack(database))
      .split("%FILENAME%\n", 200)
      .slice(1)
      .flatMap((entry) => {
        const file = capture(entry, /^(.+)\n/);
        const size = capture(entry, /%CSIZE%\n(\d+)\n/);
        return file === undefined
          ? []
          : [{ url: below(folder, file), size, digest: capture(entry, /%SHA256SUM%\n(\w+)\n/) }];
      });
    return expectEach(client, packages, database.url);
  },
};

export const apk: Checker = {
  marker: /^APKINDEX\.tar\.gz$/,
  usual: ["main/x86_64/", "latest-stable/main/x86_64/"],
  async check({ client, folder }) {
    const index = await client.get(below(folder, "APKINDEX.tar.gz"));
    if (!index) return false;
    // The index's checksum covers only a package's control part, so the size has to do.
    const packages = paragraphs(
      (await unpack(index)).replaceAll("\0", "\n").replace(/\n{3,}/g, "\n\n"),
    ).flatMap((entry) => {
      const [name, version] = [field(entry, "P"), field(entry, "V")];
      return name && version
        ? [{ url: below(folder, `${name}-${version}.apk`), size: field(entry, "S") }]
        : [];
    });
    return expectEach(client, packages, index.url);
  },
};
