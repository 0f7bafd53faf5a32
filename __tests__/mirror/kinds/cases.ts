// Request paths whose lifetime both nginx and TypeScript must get right.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The labelled paths of a fixture. Each mirror holds every kind that its rows name. */
function read(name: string) {
  const rows = readFileSync(join(__dirname, "../../fixtures", name), "utf8")
    .split("\n")
    .filter((line) => line && !line.startsWith("#"))
    .map((line) => line.split("\t"));
  const mirrorOf = (path: string) => path.split("/")[1];
  return rows.map(([, path, label]) => {
    const kinds = rows.filter((row) => mirrorOf(row[1]) === mirrorOf(path)).map(([kind]) => kind);
    return { kinds: [...new Set(kinds)], path, label };
  });
}

export const LABELLED = ["cache-paths.tsv", "more-cache-paths.tsv"].flatMap(read);

export const labelOf = (seconds: number) =>
  seconds <= 60 ? "mutable" : seconds >= 86_400 ? "immutable" : "neither";

const DIGEST = "0123456789abcdef".repeat(2);

/** Kinds, a path as it is requested, its lifetime, and the file that it names if that is spelled otherwise. */
export const SPELLINGS = [
  [["apt"], "/m/dists/a/InRelease", "signed"],
  [["apt"], "/m/dists/a/inrelease", "mutable"],
  [["apt"], `/m/latest/by-hash/MD5Sum/${DIGEST}`, "hashed"],
  [["apt"], "/latest/pool/a_1_all.deb", "versioned"],
  [["apt"], "/m/pool/a_1_all.DEB", "mutable"],
  [["apt"], "/m/LaTeSt/pool/a_1_all.deb", "mutable"],
  [["apt"], "/m/greatlatest/pool/a_1_all.deb", "versioned"],
  [["apt"], "/m/pool/a_1_all.deb?x=/InRelease", "versioned", "/m/pool/a_1_all.deb"],
  [["apt"], "/m/pool/a_1_all.deb%3Fx", "mutable", "/m/pool/a_1_all.deb?x"],
  [["apt"], "/m/pool/g%2b+_1%7E1_all%2Edeb", "versioned", "/m/pool/g++_1~1_all.deb"],
  [["apt"], "/m/pool/a_1_all%252Edeb", "mutable", "/m/pool/a_1_all%2Edeb"],
  [["apt"], "/m/%6Catest%2Fa_1_all.deb", "mutable", "/m/latest/a_1_all.deb"],
  [["apt"], "//m//pool/./a_1_all.deb", "versioned", "/m/pool/a_1_all.deb"],
  [["apt"], "/m/latest/%2E%2E/pool/a_1_all.deb", "versioned", "/m/pool/a_1_all.deb"],
  [["apt"], "/m/pool/a_1_all.deb%0A", "mutable", "/m/pool/a_1_all.deb\n"],
  [["apt"], "/m/pool/%C3%A9%0A_1_all.deb", "versioned", "/m/pool/é\n_1_all.deb"],
  [["apt"], "/m/dists/a/Contents-%C3%A9", "mutable", "/m/dists/a/Contents-é"],
  [["apt"], "/m/pool/b_1_all.deb/.", "mutable", "/m/pool/b_1_all.deb/index.html"],
  [["node"], "/m/v1.2.3/docs/", "mutable", "/m/v1.2.3/docs/index.html"],
  [["node"], "/m/v1.2.3/repodata/repomd.xml", "versioned"],
  [["node", "yum"], "/m/v1.2.3/repodata/repomd.xml", "signed"],
  [["node", "rubygems"], "/m/v1.2.3/info/rails", "mutable"],
  [["files", "apt"], "/m/pool/a_1_all.deb", "versioned"],
  [["maven"], "/m/a/1.0/b-1.0.jar", "mutable"],
] as const;
