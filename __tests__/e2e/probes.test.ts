import { randomBytes } from "node:crypto";
import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { findImages, probe } from "../../src/mirror/probe";
import { startPreview } from "../../src/operations/preview/preview";
import { KINDS } from "../../src/mirror/kinds";
import { mirror, stage } from "../mirror/hosts/support";
import { folderWith } from "../helpers/folders";
import { publishApt, publishPypi, publishYum } from "../helpers/repositories/publish";
import {
  BODY,
  broken,
  compress,
  DEB,
  flat,
  good,
  SAMPLES,
  sum,
  unknown,
} from "../helpers/repositories/samples";

const PUBLISHERS = { apt: publishApt, yum: publishYum, pypi: publishPypi };

const root = folderWith();
const names = Array.from({ length: 120 }, (_, index) => `m${index}`);
const unused = [...names];
const real = {};
let preview;

/** A mirror of its own, so that tests can wait for their second attempts together. */
function tree(kind, files = {}, settings = {}) {
  const name = unused.pop();
  const at = (path = "") => join(root, name, path);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  }
  const probed = { name, kind: [kind].flat(), releases: [], ...settings };
  return { name, at, probe: () => probe(probed, preview.url), images: () => findImages(probed, preview.url) };
}

function published(kind, below = "", settings = {}) {
  const copy = tree(kind, {}, settings);
  cpSync(real[kind].folder, copy.at(below), { recursive: true });
  return { ...copy, file: copy.at(join(below, real[kind].paths.hello)) };
}

const probeAll = (...trees) => Promise.all(trees.map((each) => each.probe()));

beforeAll(async () => {
  for (const [kind, publish] of Object.entries(PUBLISHERS)) {
    const folder = folderWith();
    real[kind] = { folder, paths: await publish(folder, { hello: "1.0" }) };
  }
  preview = await startPreview(stage({ mirrors: names.map((name) => mirror(name)) }), { root });
});

afterAll(() => preview?.stop());

describe("through nginx", () => {
  test.concurrent.each(Object.keys(PUBLISHERS))(
    "a real %s repository is good until a package changes or goes",
    async (kind) => {
      const [sound, changed, lacking] = [published(kind), published(kind), published(kind)];
      writeFileSync(changed.file, readFileSync(changed.file).reverse());
      rmSync(lacking.file);
      expect(await probeAll(sound, changed, lacking)).toEqual([
        good,
        broken(/hello.*checksum/),
        broken(/hello.*is missing/),
      ]);
    },
  );

  test.concurrent.each(Object.keys(SAMPLES))("a small %s repository is held to its index", async (kind) => {
    const [file, indexes] = SAMPLES[kind];
    const trees = [{ [file]: BODY }, {}, { [file]: "other bytes" }].map((files) =>
      tree(kind, { ...indexes, ...files }),
    );
    const namesOnly = ["rubygems", "cpan"].includes(kind);
    expect(await probeAll(...trees)).toEqual([
      good,
      broken(/is missing/),
      namesOnly ? good : broken(/checksum|bytes/),
    ]);
  });

  test.concurrent("a package that the mirror excludes is not missed, and any other is", async () => {
    const entries = ["a_mips.deb", "b_all.deb"].map((name) => `Filename: ${name}\nSize: ${BODY.length}\n`);
    const index = entries.join("\n");
    const files = {
      Packages: index,
      Release: `SHA256:\n ${sum("sha256", index)} ${index.length} Packages\n`,
    };
    expect(
      await probeAll(
        tree("apt", { ...files, "b_all.deb": BODY }, { exclusions: ["*_mips.deb"] }),
        tree("apt", files, { exclusions: ["*_mips.deb"] }),
        tree("apt", files, { exclusions: ["*.deb"] }),
      ),
    ).toEqual([good, broken(/b_all.deb is missing/), unknown(/filtered out/)]);
  });

  test.concurrent("gems are also found in a marshalled index", async () => {
    const specs = gzipSync(
      '\x04\b[\x06[\bI"\x06a\x06:\x06ETU:\x11Gem::Version[\x06I"\b1.1\x06;\x00TI"\truby\x06;\x00T',
    );
    const trees = ["1.1", "1.0"].map((version) =>
      tree("rubygems", { "specs.4.8.gz": specs, [`gems/a-${version}.gem`]: BODY }),
    );
    expect(await probeAll(...trees)).toEqual([good, broken(/a-1.1.gem is missing/)]);
  });

  test.concurrent(
    "apt is broken by an expired or absent Release, and by a Packages file from another sync",
    async () => {
      const [expired, absent, skewed] = [published("apt"), published("apt"), published("apt")];
      appendFileSync(expired.at("dists/stable/Release"), "Valid-Until: Sat, 01 Jan 2022 00:00:00 UTC\n");
      rmSync(absent.at("dists/stable/Release"));
      writeFileSync(skewed.at("dists/stable/main/binary-amd64/Packages.gz"), gzipSync(DEB));
      expect(await probeAll(expired, absent, skewed)).toEqual([
        broken(/expired at 2022-01-01/),
        broken(/neither InRelease/),
        broken(/Packages.gz has \d+ bytes/),
      ]);
    },
  );

  test.concurrent("by-hash saves apt from that skew", async () => {
    const hashed = tree("apt");
    await publishApt(hashed.at(), { hello: "1.0" }, { byHash: true });
    rmSync(hashed.at("dists/stable/main/binary-amd64/Packages.gz"));
    writeFileSync(hashed.at("dists/stable/main/binary-amd64/Packages.gz"), gzipSync(DEB));
    expect(await hashed.probe()).toEqual(good);
  });

  test.concurrent("an architecture that the mirror leaves out is no fault", async () => {
    const Release = `SHA256:\n ${sum("sha256")} 9 main/binary-amd64/Packages.gz\n ${sum("sha256", DEB)} ${DEB.length} main/binary-riscv64/Packages\n`;
    const ports = tree("apt", {
      "dists/a/InRelease": Release,
      "dists/a/main/binary-riscv64/Packages": DEB,
      "a_1_all.deb": BODY,
    });
    expect(await ports.probe()).toEqual(good);
  });

  test.concurrent("yum is broken by a primary index that repomd does not vouch for", async () => {
    const skewed = published("yum");
    const primary = skewed.at(
      `repodata/${readdirSync(skewed.at("repodata")).find((name) => name.includes("primary.xml"))}`,
    );
    writeFileSync(primary, readFileSync(primary).reverse());
    expect(await skewed.probe()).toEqual(broken(/primary.*checksum/));
  });

  test.concurrent("the newest release is checked, unless the site names another", async () => {
    const trees = [{}, { releases: ["9"] }, { releases: ["9"], path: "{release}/os/{arch}" }].map(
      (settings) => {
        const both = published("yum", "10/os/x86_64", settings);
        mkdirSync(both.at("9/os/x86_64/repodata"), { recursive: true });
        writeFileSync(both.at("9/os/x86_64/repodata/left-over"), "");
        return both;
      },
    );
    expect(await probeAll(...trees)).toEqual([good, broken(/9.os.*repomd/), broken(/9.os.*repomd/)]);
  });

  test.concurrent("a missing or empty tree is broken for every kind", async () => {
    const empty = tree("files");
    mkdirSync(empty.at("only/folders"), { recursive: true });
    const results = await probeAll(empty, ...KINDS.map((kind) => tree(kind)));
    expect(results).toEqual([broken(/is empty/), ...KINDS.map(() => broken(/is missing/))]);
  });

  test.concurrent("what a sync cannot mend is unknown", async () => {
    const foreign = { "simple/a/index.html": '<a href="https://upstream.invalid/a.whl">a</a>' };
    const results = await probeAll(
      tree(["files", "yum"], { README: "x" }),
      published("apt", "", { path: "typo" }),
      tree("files", {}, { store: "s3" }),
      tree("pypi", foreign),
    );
    expect(results).toEqual([
      unknown(/no yum repository/),
      unknown(/`path`/),
      unknown(/Found no/),
      unknown(/on this site/),
    ]);
  });

  test.concurrent(
    "a tree of plain files is good, and so is a mirror in S3 whose release is named",
    async () => {
      const results = await probeAll(
        tree("files", { "a/b c#?.txt": "x" }),
        published("apt", "", { store: "s3", releases: ["stable"] }),
      );
      expect(results).toEqual([good, good]);
    },
  );

  test.concurrent("the images are those of the newest release, aliases first, a dozen at most", async () => {
    const paths = [
      "9/isos/x86_64/os-9.4-x86_64-dvd.iso",
      "11-beta/os-11.iso",
      ...["10.1-x86_64-dvd", "10-latest-x86_64-dvd", "10.9-x86_64-boot", "10.10-x86_64-boot"].map(
        (name) => `10/isos/x86_64/os-${name}.iso`,
      ),
    ];
    const releases = tree("iso", Object.fromEntries(paths.map((path) => [path, BODY])));
    expect(await releases.images()).toEqual(
      ["os-10-latest-x86_64-dvd.iso", "os-10.10-x86_64-boot.iso"].map((name) => ({
        name,
        path: `/${releases.name}/10/isos/x86_64/${name}`,
        size: 9,
      })),
    );
    const many = tree(
      "iso",
      Object.fromEntries([..."abcdefghijklmnop"].map((name) => [`${name}.iso`, BODY])),
    );
    expect(await many.images()).toHaveLength(12);
  });
});

test.each([
  ["gzip", "gz"],
  ["xz", "xz"],
  ["zstd", "zst"],
])("only the start of a long %s index is unpacked", async (program, suffix) => {
  const tails = [Buffer.alloc(16 << 20), randomBytes(1_200_000)];
  const trees = tails.map((tail) =>
    tree("apt", {
      ...flat(`Packages.${suffix}`, compress(program, Buffer.concat([Buffer.from(DEB), tail]))),
      "a_1_all.deb": BODY,
    }),
  );
  expect(await probeAll(...trees)).toEqual([good, good]);
});
