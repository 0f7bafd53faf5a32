import { below, type Download } from "../client";
import { Broken } from "../findings";
import { isFolder } from "../listing";
import type { Checker } from "../search";
import { type Claim, expectAny } from "../verify";

export const IMAGE = /\.(iso|qcow2|(img|raw)(\.(xz|gz|zst))?)$/i;
const SUMS = /^sha(256|512)sums?(\.txt)?$|CHECKSUM$|\.(iso|img|qcow2)\.sha(256|512)(sum)?$/i;

/** Reads both `DIGEST  name` and `SHA256 (name) = DIGEST`. */
export function checksumsIn({ start, url }: Download): Claim[] {
  return start
    .toString()
    .split(/\r?\n/, 1000)
    .flatMap((line) => {
      const found =
        /^(?<digest>[\da-f]{64,128}) [ *]?(?<name>.+)$/i.exec(line) ??
        /^SHA\d+ \((?<name>.+)\) = (?<digest>[\da-f]{64,128})$/i.exec(line);
      const { name, digest } = found?.groups ?? {};
      return name === undefined ? [] : [{ url: below(url, name), digest }];
    });
}

export const iso: Checker = {
  marker: new RegExp(`${IMAGE.source}|${SUMS.source}`, "i"),
  async check({ client, folder, listing }) {
    const entries = listing?.entries ?? [];
    const names = listing?.complete
      ? entries.map(({ name }) => name).filter((name) => SUMS.test(name))
      : ["SHA256SUMS"];
    const sums = await client.first(folder, names.slice(0, 2));
    const named = sums ? checksumsIn(sums).filter(({ url }) => IMAGE.test(url.pathname)) : [];
    const images = entries.filter(({ name }) => IMAGE.test(name));
    if (sums && named.length > 0) {
      const present = named.filter(({ url }) =>
        images.some(({ name }) => below(folder, name).href === url.href),
      );
      // Such images are assembled by the client, and never on a mirror.
      if (images.length === 0 && entries.some(({ name }) => /\.(jigdo|torrent)$/.test(name))) return false;
      return expectAny(client, present.length > 0 ? present : named, sums.url);
    }
    if (!images[0]) return false;
    const image = await client.head(images[0].url);
    if (image?.size === 0) throw new Broken(`${images[0].url.pathname} is empty.`);
    return image !== undefined;
  },
};

export const files: Checker = {
  marker: /[^/]$/,
  async check({ client, listing }) {
    if (!listing) return false;
    // A listing also shows links that are not served.
    for (const { url } of listing.entries.filter((entry) => !isFolder(entry)).slice(0, 3))
      if (await client.head(url)) return true;
    return !listing.complete && (await client.head(below(listing.url, "index.html"))) !== undefined;
  },
};
