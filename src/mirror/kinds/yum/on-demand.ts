import { posix } from "node:path";
import type { Content, FileClaim, Lookup, Part, Protocol } from "../common/protocol";
import { capture, foldersAbove, numberOf, sections, signedPair } from "../common/routing";
import { entryIn, PACKAGE_SIZE, REPOMD_SIZE } from "./entry";

const IN_REPODATA = /^(.*\/|)repodata\/[^/]+$/;
const PRIMARY = /primary\.xml(\.(gz|xz|zst))?$/;
/** How far above a package its repository is looked for. */
const MAX_LEVELS = 3;

function claimIn(xml: string, top: string, size: RegExp): FileClaim | undefined {
  const entry = entryIn(xml, size);
  return entry && { path: posix.join(top, entry.href), digest: entry.digest, size: numberOf(entry.size) };
}

async function partsOf(repomd: Content, top: string): Promise<Part[]> {
  return (await repomd.text()).split("<data ").flatMap((data) => {
    const role = capture(data, /^[^>]*\btype=["']([^"']+)/);
    const claim = claimIn(data, top, REPOMD_SIZE);
    // dnf may take the zchunk form instead, which is not read here.
    return role && claim ? { ...claim, role, isNeeded: role === "primary" } : [];
  });
}

async function* claimsOf(primary: Content, top: string): AsyncGenerator<FileClaim> {
  for await (const xml of sections(primary, /<package[ >]/)) {
    const claim = claimIn(xml, top, PACKAGE_SIZE);
    if (claim) yield claim;
  }
}

async function findClaim(lookup: Lookup, path: string): Promise<FileClaim | undefined> {
  const kept = await lookup.inKept();
  if (kept) return kept;
  for (const folder of foldersAbove(path).reverse().slice(0, MAX_LEVELS))
    if ((await lookup.text(`${folder}repodata/repomd.xml`)) !== undefined) return lookup.inKept();
  return undefined;
}

export const protocol: Protocol = {
  remembersMissing: true,
  route(path) {
    if (path.endsWith(".rpm")) return { republished: true, claim: (lookup) => findClaim(lookup, path) };
    const top = capture(path, IN_REPODATA);
    if (top === undefined) return undefined;
    const pair = signedPair(path, /\/repomd\.xml$/, [".asc"]);
    if (pair) return { ...pair, parts: (repomd) => partsOf(repomd, top) };
    const claims = {
      table: `${top}repodata/primary`,
      scope: "repository",
      read: (primary: Content) => claimsOf(primary, top),
    } as const;
    return { partOf: [`${top}repodata/repomd.xml`], claims: PRIMARY.test(path) ? claims : undefined };
  },
};
