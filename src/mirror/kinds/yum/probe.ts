import type { KindProbe } from "../common/definition";
import {
  below,
  Broken,
  capture,
  type Claim,
  expectEach,
  fetchClaimed,
  missing,
  Unknown,
} from "../common/probing";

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

export const probe: KindProbe = {
  marker: /^repodata\/$/,
  skipped: ["Packages/", "repodata/"],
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

    const xml = await client.unpack(primary);
    if (/\spackages="0"/.test(xml)) return true;
    const packages = xml
      .split("<package ", 200)
      .flatMap((each) => yumClaim(each, folder, /<size [^>]{0,200}package="(\d+)"/) ?? []);
    return expectEach(client, packages, primary.url);
  },
};
