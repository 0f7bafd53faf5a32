import type { Image } from "../common/definition";
import {
  type Client,
  type Entry,
  isAlias,
  isRelease,
  isUnusual,
  list,
  MAX_DEPTH,
  MAX_LISTINGS,
  newestFirst,
  rankFolders,
  versionOf,
} from "../common/probing";

export const IMAGE = /\.(iso|qcow2|(img|raw)(\.(xz|gz|zst))?)$/i;
const MAX_IMAGES = 12;
/** Package trees, with the boot images of installers that are of no use alone. */
const SKIPPED = /^(dists|pool|Packages|repodata|os|pxeboot|netboot.*|(jigdo|bt|list)-.*)\/$/;

/** One image of each flavour: its alias if it has one, or else its highest version. */
function current(entries: readonly Entry[]): Entry[] {
  const images = entries.filter((entry) => IMAGE.test(entry.name) && !isUnusual(entry));
  const flavours = new Map<string, Entry>();
  for (const image of images.sort((a, b) => Number(isAlias(b)) - Number(isAlias(a)) || newestFirst(a, b))) {
    const flavour = image.name.replace(
      /[-_](?!(?<=x86_)64)(v?\d+([._]\d+)*|latest|current|stable)(?=[-_.])/gi,
      "",
    );
    if (!flavours.has(flavour)) flavours.set(flavour, image);
  }
  return [...flavours.values()].sort((a, b) => a.name.localeCompare(b.name, "en"));
}

export async function findImages(client: Client, starts: readonly URL[], release?: string): Promise<Image[]> {
  const found = new Map<string, Entry>();
  let left = MAX_LISTINGS;

  /** Says whether the folder has images. Of the releases side by side in it, only the first with any counts. */
  const collect = async (folder: URL, depth: number): Promise<boolean> => {
    if (depth > MAX_DEPTH || found.size >= MAX_IMAGES || left-- <= 0) return false;
    const listing = await list(client, folder);
    if (!listing) return false;
    const images = current(listing.entries);
    for (const image of images) if (!found.has(image.name)) found.set(image.name, image);
    if (images.length > 0) return true;

    let any = false;
    for (const entry of rankFolders(listing, release)) {
      if (SKIPPED.test(entry.name) || isUnusual(entry) || !(await collect(entry.url, depth + 1))) continue;
      if (isRelease(entry, release) || isAlias(entry) || versionOf(entry) !== undefined) return true;
      any = true;
    }
    return any;
  };
  for (const start of starts) if (await collect(start, 0)) break;

  const images: Image[] = [];
  for (const { name, url } of [...found.values()].slice(0, MAX_IMAGES)) {
    const file = await client.head(url);
    if (file) images.push({ name, path: url.pathname, ...(file.size !== undefined && { size: file.size }) });
  }
  return images;
}
