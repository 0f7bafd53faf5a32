import type { Protocol } from "../common/protocol";
import { claimBeside, signedPair } from "../common/routing";

export const protocol: Protocol = {
  remembersMissing: true,
  route(path, context) {
    if (/(^|\/)$/.test(path)) return undefined;
    // Metadata and snapshots change, and their checksums with them.
    if (context.mayChange(path)) return signedPair(path, /\.(?!sha\d+$|asc$)\w+$/, [".sha1", ".md5"]);
    if (/\.(sha\d+|md5|asc)$/.test(path)) return undefined;
    return { claim: (lookup) => claimBeside(lookup, path, ".sha1") };
  },
};
