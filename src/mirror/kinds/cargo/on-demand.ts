import type { Content, FileClaim, Lookup, Protocol, View } from "../common/protocol";
import { claimInOwn, sections } from "../common/routing";
import { CONFIG, downloadLink, INDEX_FILE, indexPathOf, type Release } from "./layout";

const DOWNLOAD = /^crates\/([\w-]+)\/([\w.+-]+)\/download$/;

async function* claimsOf(index: Content): AsyncGenerator<FileClaim> {
  for await (const line of sections(index, /\n/)) {
    if (line.trim() === "") continue;
    const { name, vers, cksum } = JSON.parse(line) as Release;
    yield { path: `crates/${name}/${vers}/download`, digest: cksum };
  }
}

async function findClaim(lookup: Lookup, name: string, vers: string): Promise<FileClaim | "unlisted"> {
  const claim = await claimInOwn(lookup, indexPathOf(name));
  if (claim === "unlisted") return claim;
  const link = downloadLink((await lookup.text(CONFIG)) ?? "{}", { name, vers, cksum: claim.digest ?? "" });
  return link === undefined ? "unlisted" : { ...claim, sources: [link] };
}

/** Without `api`, since a mirror takes no uploads, and without `auth-required`, which is the upstream's wish. */
const CONFIG_VIEW: View = {
  name: "config",
  type: "application/json",
  render: (_, base) => Promise.resolve(JSON.stringify({ dl: `${base}/crates` })),
};

export const protocol: Protocol = {
  bareToken: true,
  remembersMissing: true,
  route(path) {
    if (path === CONFIG) return { view: CONFIG_VIEW };
    const [, name, version] = DOWNLOAD.exec(path) ?? [];
    if (name && version) return { changes: false, claim: (lookup) => findClaim(lookup, name, version) };
    if (!INDEX_FILE.test(path)) return { refusal: "This is neither part of the index nor a crate." };
    return { claims: { table: path, scope: "package", read: claimsOf } };
  },
};
