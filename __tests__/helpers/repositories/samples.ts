// Repositories small enough to write by hand, and what a probe may say of one.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { folderWith } from "../folders";

export const BODY = "a package";
export const sum = (algorithm, content = BODY) => createHash(algorithm).update(content).digest("hex");
export const compress = (program, input) =>
  execFileSync(program, ["-1", "-c"], { input, maxBuffer: Infinity });
const tar = (files) => execFileSync("tar", ["-cz", "-C", folderWith(files), ...Object.keys(files)]);
const summed = (path, algorithm, text) => ({
  [path]: text,
  [`${path}.${algorithm}`]: `${sum(algorithm, text)}  index\n`,
});
export const flat = (name, index) => ({
  Release: `SHA256:\n ${sum("sha256", index)} ${index.length} ${name}\n`,
  [name]: index,
});
export const DEB = `Package: a\nFilename: ./a_1_all.deb\nSize: 9\nSHA256: ${sum("sha256")}\n\n`;

/** Each kind's smallest repository: the path of its one package, and its indexes. */
export const SAMPLES = {
  apt: [
    "flat/a_1_all.deb",
    Object.fromEntries(Object.entries(flat("Packages", DEB)).map(([name, text]) => [`flat/${name}`, text])),
  ],
  pacman: [
    "core/os/x86_64/a-1:2-1-any.pkg.tar.zst",
    {
      "core/os/x86_64/core.db": tar({
        "a-1:2-1/desc": `%FILENAME%\na-1:2-1-any.pkg.tar.zst\n\n%CSIZE%\n9\n\n%SHA256SUM%\n${sum("sha256")}\n`,
      }),
    },
  ],
  apk: [
    "v3.20/main/x86_64/a-1-r0.apk",
    {
      "v3.9/main/x86_64/APKINDEX.tar.gz": tar({ APKINDEX: "C:Q1\nP:gone\nV:1-r0\nS:9\n\n" }),
      "v3.20/main/x86_64/APKINDEX.tar.gz": Buffer.concat([
        tar({ signature: "x" }),
        tar({ APKINDEX: "C:Q1\nP:a\nV:1-r0\nS:9\n\n" }),
      ]),
    },
  ],
  conda: [
    "main/linux-64/a-1-0.conda",
    {
      "main/noarch/repodata.json": '{"packages":{}}',
      "main/linux-64/repodata.json.zst": compress(
        "zstd",
        JSON.stringify({
          "packages.conda": { "a-1-0.conda": { depends: [], sha256: sum("sha256"), size: 9 } },
        }),
      ),
    },
  ],
  rubygems: ["gems/a-1.1.gem", { versions: `created_at: 2024-01-01\n---\na 1.0,1.1 ${sum("md5")}\n` }],
  node: [
    "v22.1.0/node-v22.1.0-linux-x64.tar.xz",
    {
      "index.json": '[{"version":"v22.1.0"}]',
      "v22.1.0/SHASUMS256.txt": `${sum("sha256")}  node-v22.1.0-linux-x64.tar.xz\n`,
    },
  ],
  npm: [
    "a/-/a-1.0.0.tgz",
    {
      "a/index.json": JSON.stringify({
        versions: {
          "1.0.0": { dist: { shasum: sum("sha1"), tarball: "https://upstream.invalid/a/-/a-1.0.0.tgz" } },
        },
      }),
    },
  ],
  cran: [
    "src/contrib/a_1.0.tar.gz",
    {
      "index.html": "<frameset>",
      "src/contrib/PACKAGES.gz": gzipSync(`Package: a\nVersion: 1.0\nMD5sum: ${sum("md5")}\n`),
    },
  ],
  cpan: [
    "authors/id/A/AB/ABC/A-1.tar.gz",
    {
      "modules/02packages.details.txt.gz": gzipSync("File: 02packages\n\nA::B   1.0  A/AB/ABC/A-1.tar.gz\n"),
    },
  ],
  ctan: [
    "systems/texlive/tlnet/archive/a.tar.xz",
    summed(
      "systems/texlive/tlnet/tlpkg/texlive.tlpdb",
      "sha512",
      `name 00texlive.config\n\nname a\ncontainersize 9\ncontainerchecksum ${sum("sha512")}\n`,
    ),
  ],
  maven: [
    "org/example/a/1.0/a-1.0.pom",
    {
      ...summed(
        "org/example/a/maven-metadata.xml",
        "sha1",
        "<artifactId>a</artifactId><release>1.0</release>",
      ),
      "org/example/a/1.0/a-1.0.pom.sha1": sum("sha1"),
    },
  ],
  rustup: [
    "dist/2024-01-01/cargo-1.80.0-x86_64-unknown-linux-gnu.tar.xz",
    summed(
      "dist/channel-rust-stable.toml",
      "sha256",
      `[pkg.cargo]\nxz_url = "https://upstream.invalid/dist/2024-01-01/cargo-1.80.0-x86_64-unknown-linux-gnu.tar.xz"\nxz_hash = "${sum("sha256")}"\n`,
    ),
  ],
  iso: ["24.04/a-24.04.iso", { "24.04/SHA256SUMS": `${sum("sha256")} *a-24.04.iso\n` }],
};

export const good = { verdict: "good" };
export const broken = (reason) => ({ verdict: "broken", reason: expect.stringMatching(reason) });
export const unknown = (reason) => ({ verdict: "unknown", reason: expect.stringMatching(reason) });
export const unserved = (reason) => ({ ...unknown(reason), unserved: true });
