import type { Content, FileClaim, Lookup, Protocol } from "../common/protocol";
import { capture, sections } from "../common/routing";

async function* claimsOf(info: Content, name: string): AsyncGenerator<FileClaim> {
  for await (const line of sections(info, /\n/)) {
    if (/^\s*</.test(line)) throw new Error("it is a web page");
    const [, version, digest] = /^(\S+) .*\|(?:.*,)?checksum:(\w+)/.exec(line) ?? [];
    if (version) yield { path: `gems/${name}-${version}.gem`, digest };
  }
}

/** Names and platforms both hold hyphens and digits, so each place where the version could start is tried. */
async function findClaim(lookup: Lookup, stem: string): Promise<FileClaim | undefined> {
  const starts = [...stem.matchAll(/-\d[^-]*/g)].slice(0, 4);
  // One with a dot is far likelier to be the version.
  starts.sort(([a], [b]) => Number(b.includes(".")) - Number(a.includes(".")));
  for (const { index } of starts) {
    const found = await lookup.inIndex(`info/${stem.slice(0, index)}`);
    if (typeof found === "object") return found;
  }
  return undefined;
}

export const protocol: Protocol = {
  remembersMissing: true,
  absoluteRedirects: true,
  route(path) {
    const stem = capture(path, /^gems\/([^/]+)\.gem$/);
    if (stem) return { claim: (lookup) => findClaim(lookup, stem) };
    // It takes a query, which the CDN drops. Clients fall back on the other indexes.
    if (path.startsWith("api/"))
      return { refusal: "A mirror serves gems and their indexes, and not the API." };
    const name = capture(path, /^info\/([^/]+)$/);
    return name
      ? { claims: { table: path, scope: "package", read: (info) => claimsOf(info, name) } }
      : undefined;
  },
};
