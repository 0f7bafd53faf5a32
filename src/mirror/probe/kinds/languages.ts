import { below, type Client, type Download } from "../client";
import type { Checker } from "../search";
import { capture, field, paragraphs, unpack } from "../unpack";
import { expectAny, expectEach, fetchClaimed, missing } from "../verify";
import { checksumsIn } from "./downloads";

/** A file, held to the checksum that lies beside it if there is one. */
async function fetchSummed(client: Client, url: URL, suffix: string): Promise<Download | undefined> {
  const sum = await client.get(new URL(url.href + suffix));
  if (!sum) return client.get(url);
  return fetchClaimed(client, { url, digest: capture(sum.start.toString(), /^([\da-f]+)\b/) }, sum.url);
}

export const node: Checker = {
  marker: /^index\.json$/,
  async check({ client, folder }) {
    const index = await client.get(below(folder, "index.json"));
    const version = capture(index?.start.toString() ?? "", /"version":\s*"(v[\w.-]+)"/);
    if (!index || version === undefined) return false;
    const url = below(folder, `${version}/SHASUMS256.txt`);
    const sums = await client.get(url);
    if (!sums) throw missing(url, index.url);
    const files = checksumsIn(sums);
    const linux = files.filter((file) => file.url.pathname.includes("-linux-x64."));
    return expectAny(client, linux.length > 0 ? linux : files, url);
  },
};

export const cran: Checker = {
  marker: /^src\/$/,
  async check({ client, folder }) {
    const contrib = below(folder, "src/contrib/");
    const index = await client.first(contrib, ["PACKAGES.gz", "PACKAGES"]);
    if (!index) return false;
    const packages = paragraphs(await unpack(index)).flatMap((entry) => {
      const [name, version] = [field(entry, "Package"), field(entry, "Version")];
      const path = field(entry, "Path") ?? "";
      return name && version
        ? [{ url: below(contrib, `${path}/${name}_${version}.tar.gz`), digest: field(entry, "MD5sum") }]
        : [];
    });
    return expectEach(client, packages, index.url);
  },
};

export const cpan: Checker = {
  marker: /^modules\/$/,
  async check({ client, folder }) {
    const index = await client.get(below(folder, "modules/02packages.details.txt.gz"));
    if (!index) return false;
    const lines = (await unpack(index)).split("\n", 200).slice(0, -1);
    const paths = new Set(lines.flatMap((line) => capture(line, /^\S+ +\S+ +(\w\/\w\w\/\S+)$/) ?? []));
    return expectAny(
      client,
      [...paths].map((path) => ({ url: below(folder, `authors/id/${path}`) })),
      index.url,
    );
  },
};

export const ctan: Checker = {
  marker: /^(systems|tlpkg)\/$/,
  async check({ client, folder }) {
    for (const tlnet of [below(folder, "systems/texlive/tlnet/"), folder]) {
      const index = await fetchSummed(client, below(tlnet, "tlpkg/texlive.tlpdb"), ".sha512");
      if (!index) continue;
      const packages = paragraphs(await unpack(index)).flatMap((entry) => {
        const name = capture(entry, /^name (?!00texlive)(\S+)\n/m);
        const size = capture(entry, /^containersize (\d+)\n/m);
        const digest = capture(entry, /^containerchecksum (\w+)\n/m);
        return name && size ? [{ url: below(tlnet, `archive/${name}.tar.xz`), size, digest }] : [];
      });
      return expectEach(client, packages, index.url);
    }
    return false;
  },
};

export const rustup: Checker = {
  marker: /^dist\/$/,
  async check({ client, folder }) {
    for (const channel of ["stable", "beta", "nightly"]) {
      const manifest = await fetchSummed(
        client,
        below(folder, `dist/channel-rust-${channel}.toml`),
        ".sha256",
      );
      if (!manifest) continue;
      // The links name the upstream, which rustup replaces with the server that it was given.
      const files = manifest.start
        .toString()
        .split("\n[")
        .flatMap((table) =>
          ["xz_", ""].flatMap((format) => {
            const path = capture(table, new RegExp(`^${format}url = "[^"]*/(dist/[^"]+)"`, "m"));
            const digest = capture(table, new RegExp(`^${format}hash = "(\\w+)"`, "m"));
            return path === undefined ? [] : [{ url: below(folder, path), digest }];
          }),
        );
      const linux = files.filter(({ url }) =>
        /\/(cargo|rustc)-[^/]*x86_64-unknown-linux-gnu/.test(url.pathname),
      );
      return expectAny(client, linux.length > 0 ? linux : files, manifest.url);
    }
    return false;
  },
};
