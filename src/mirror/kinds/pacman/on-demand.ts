import type { Content, FileClaim, Protocol } from "../common/protocol";
import { capture, claimInFirst, folderOf, numberOf, sections, signedPair } from "../common/routing";

/** A database is named after its repository, which is one of the folders above it. */
export const databasesIn = (folder: string): string[] =>
  folder
    .split("/")
    .filter(Boolean)
    .slice(-3)
    .map((name) => `${name}.db`);

async function* claimsOf(database: Content, folder: string): AsyncGenerator<FileClaim> {
  for await (const entry of sections(database, /(?=%FILENAME%\n)/)) {
    const file = capture(entry, /^%FILENAME%\n(.+)\n/);
    const size = numberOf(capture(entry, /%CSIZE%\n(\d+)\n/));
    if (file) yield { path: folder + file, size, digest: capture(entry, /%SHA256SUM%\n(\w+)\n/) };
  }
}

export const protocol: Protocol = {
  remembersMissing: true,
  route(path) {
    const folder = folderOf(path);
    if (/\.pkg\.tar(\.\w+)?\.sig$/.test(path)) return { republished: true };
    if (/\.pkg\.tar(\.\w+)?$/.test(path)) {
      const guessed = databasesIn(folder).map((name) => folder + name);
      return {
        republished: true,
        claim: async (lookup) => (await lookup.inKept()) ?? claimInFirst(lookup, guessed),
      };
    }
    const pair = signedPair(path, /\.(db|files)$/, [".sig"]);
    if (!pair || !path.endsWith(".db")) return pair;
    return { ...pair, claims: { table: path, scope: "repository", read: (all) => claimsOf(all, folder) } };
  },
};
