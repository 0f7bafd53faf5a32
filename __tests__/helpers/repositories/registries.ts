// One repository of each kind that has a real client here, and how that client installs from it.
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { gzipSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { ensureTools } from "../../../src/sandbox/toolchain/tools";
import { folderWith } from "../folders";
import { succeed } from "../run";
import { helpOf, onNewMachine } from "./machine";
import { publishApt, publishPypi, publishYum, write } from "./publish";
import { sum, tar, zstd } from "./samples";
import { GNUPGHOME, newKey, sign, signRelease, signRpm } from "./signing";

/** What every package holds. Even compressed, it is too large for a function's answer. */
export const DATA = randomBytes(4_500_000).toString("base64");
/** The upstream's paths of the packages that hold it. */
export const LARGE = /\.(tgz|whl|deb|rpm|pkg\.tar\.gz|crate|zip|tar\.bz2|gem)$|hello-1\.0\.jar$/;

const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text as string)])));

export function npm(root: string, url: string) {
  const manifest = { name: "@acme/hello", version: "1.0.0" };
  const tarball = tar({ "package/package.json": JSON.stringify(manifest), "package/data": DATA });
  const path = "@acme/hello/-/hello-1.0.0.tgz";
  const integrity = `sha512-${Buffer.from(sum("sha512", tarball), "hex").toString("base64")}`;
  const dist = { tarball: url + path, integrity, shasum: sum("sha1", tarball) };
  const time = { "1.0.0": "2020-01-01T00:00:00.000Z" };
  write(join(root, path), tarball);
  write(
    join(root, "@acme/hello/index.json"),
    JSON.stringify({
      name: manifest.name,
      "dist-tags": { latest: "1.0.0" },
      time,
      versions: { "1.0.0": { ...manifest, dist } },
    }),
  );
}

async function pacman(root: string) {
  const file = join(root, "hello-1.0-1-any.pkg.tar.gz");
  write(
    file,
    tar({
      ".PKGINFO": "pkgname = hello\npkgbase = hello\npkgver = 1.0-1\narch = any\nsize = 1\n",
      data: DATA,
    }),
  );
  await sign(file, ".sig");
  await succeed(["repo-add", join(root, "arch.db.tar.gz"), file]);
  await sign(join(root, "arch.db"), ".sig");
}

function maven(root: string) {
  const summed = (path, content) => {
    write(join(root, path), content);
    write(join(root, `${path}.sha1`), sum("sha1", content));
  };
  // Maven adds the second to every extension.
  for (const [group, name, version, data] of [
    ["org.example", "hello", "1.0", DATA],
    ["org.codehaus.plexus", "plexus-utils", "1.1", ""],
  ]) {
    const folder = `${group.replaceAll(".", "/")}/${name}`;
    const ids = `<groupId>${group}</groupId><artifactId>${name}</artifactId>`;
    summed(`${folder}/${version}/${name}-${version}.jar`, zip({ data }));
    summed(
      `${folder}/${version}/${name}-${version}.pom`,
      `<project><modelVersion>4.0.0</modelVersion>${ids}<version>${version}</version></project>`,
    );
    summed(
      `${folder}/maven-metadata.xml`,
      `<metadata>${ids}<versioning><release>${version}</release><versions><version>${version}</version></versions></versioning></metadata>`,
    );
  }
}

function cargo(root: string, url: string) {
  const manifest = '[package]\nname = "hello"\nversion = "1.0.0"\n';
  const crate = tar({
    "hello-1.0.0/Cargo.toml": manifest,
    "hello-1.0.0/src/lib.rs": "",
    "hello-1.0.0/data": DATA,
  });
  write(join(root, "static/he/ll/hello-1.0.0.crate"), crate);
  write(join(root, "config.json"), JSON.stringify({ dl: `${url}static/{prefix}/{crate}-{version}.crate` }));
  const release = {
    name: "hello",
    vers: "1.0.0",
    deps: [],
    features: {},
    yanked: false,
    cksum: sum("sha256", crate),
  };
  write(join(root, "he/ll/hello"), `${JSON.stringify(release)}\n`);
}

function go(root: string) {
  const [folder, inZip, mod] = [
    join(root, "example.org/!hello/@v"),
    "example.org/Hello@v1.0.0",
    "module example.org/Hello\n",
  ];
  write(join(folder, "list"), "v1.0.0\n");
  write(join(folder, "v1.0.0.info"), '{"Version":"v1.0.0","Time":"2020-01-01T00:00:00Z"}');
  write(join(folder, "v1.0.0.mod"), mod);
  write(
    join(folder, "v1.0.0.zip"),
    zip({ [`${inZip}/go.mod`]: mod, [`${inZip}/hello.go`]: "package hello\n", [`${inZip}/data`]: DATA }),
  );
}

async function conda(root: string) {
  const record = {
    name: "hello",
    version: "1.0",
    build: "0",
    build_number: 0,
    depends: [],
    noarch: "generic",
    subdir: "noarch",
  };
  const paths = [
    { _path: "data", path_type: "hardlink", sha256: sum("sha256", DATA), size_in_bytes: DATA.length },
  ];
  const cwd = folderWith({
    "info/index.json": JSON.stringify(record),
    "info/paths.json": JSON.stringify({ paths, paths_version: 1 }),
    data: DATA,
  });
  await succeed(["bsdtar", "-cjf", "package", "info", "data"], { cwd });
  const file = readFileSync(join(cwd, "package"));
  write(join(root, "noarch/hello-1.0-0.tar.bz2"), file);
  const packages = {
    "hello-1.0-0.tar.bz2": {
      ...record,
      size: file.length,
      md5: sum("md5", file),
      sha256: sum("sha256", file),
    },
  };
  const repodata = JSON.stringify({ info: { subdir: "noarch" }, packages });
  write(join(root, "noarch/repodata.json"), repodata);
  write(join(root, "noarch/repodata.json.zst"), zstd(repodata));
  // Only as plain JSON, so that the client meets a 404 first.
  for (const subdir of ["linux-64", "linux-aarch64"])
    write(join(root, subdir, "repodata.json"), JSON.stringify({ info: { subdir }, packages: {} }));
}

async function rubygems(root: string) {
  const cwd = folderWith({
    "hello.gemspec":
      'Gem::Specification.new("hello", "1.0") { |s| s.summary = "A sample"; s.authors = ["Example"]; s.files = ["data"] }',
    data: DATA,
  });
  await succeed(["gem", "build", "hello.gemspec"], { cwd });
  const gem = readFileSync(join(cwd, "hello-1.0.gem"));
  const info = `---\n1.0 |checksum:${sum("sha256", gem)}\n`;
  write(join(root, "gems/hello-1.0.gem"), gem);
  write(join(root, "info/hello"), info);
  write(join(root, "versions"), `created_at: 2020-01-01T00:00:00Z\n---\nhello 1.0 ${sum("md5", info)}\n`);
  // `gem sources` reads this: an empty list in Ruby's Marshal format.
  writeFileSync(join(root, "specs.4.8.gz"), gzipSync(Buffer.from("04085b00", "hex")));
}

/** Fills `root`, which is served at `url`. Gives the site's mirrors, and a function that installs with one client. */
export async function publishRegistries(root: string, url: string) {
  const [key, { PATH }] = await Promise.all([newKey("publisher"), ensureTools(["package-managers"])]);
  const tools = PATH.split(delimiter).find((folder) => folder.includes("package-managers"));
  const [packages, options] = [{ hello: "1.0" }, { data: DATA }];
  npm(join(root, "npm"), `${url}npm/`);
  publishPypi(join(root, "pypi"), packages, options);
  await publishApt(join(root, "debs"), packages, { ...options, byHash: true });
  await signRelease(join(root, "debs"));
  await signRpm(join(root, "rpms"), (await publishYum(join(root, "rpms"), packages, options)).hello);
  maven(join(root, "maven"));
  cargo(join(root, "crates"), `${url}crates/`);
  go(join(root, "go"));
  await Promise.all([
    pacman(join(root, "arch")),
    conda(join(root, "conda-forge")),
    rubygems(join(root, "rubygems")),
  ]);

  const own = {
    npm: { sample: "@acme/hello" },
    pypi: { upstream: `${url}pypi/web/`, sample: "hello" },
    debs: { kind: "apt", releases: ["stable"] },
    rpms: { kind: "yum" },
    arch: { kind: "pacman" },
    maven: { sample: "org.example:hello" },
    crates: { sample: "hello" },
    go: { sample: "example.org/Hello" },
    "conda-forge": {},
    rubygems: {},
  };
  return {
    mirrors: Object.fromEntries(
      Object.entries(own).map(([name, keys]) => [name, { upstream: `${url}${name}/`, ...keys }]),
    ),

    /**
     * Follows the mirror's help page on a new machine, and installs. Rejects unless the package's file then holds the data.
     * `token` reads the page of a private stage, and `given` is what the client gets: with `null`, it skips signing in.
     */
    async install(
      site: string,
      client: string,
      { token = undefined, given = token, adapt = (block) => block } = {},
    ) {
      const { mirror, files, use, data, script = (blocks) => blocks } = CLIENTS[client];
      const page = await helpOf(site, mirror, token);
      const blocks = (
        given === null ? page.filter((block) => !block.includes("MIRRORFORM_TOKEN")) : page
      ).map(adapt);
      const commands = [
        given ? `MIRRORFORM_TOKEN=${given}` : "",
        ...script(blocks),
        use,
        `cp ${data} installed`,
      ];
      const { status, stdout, stderr, home } = await onNewMachine(
        commands,
        { "key.asc": key, ...files },
        tools,
      );
      if (status !== 0)
        throw new Error(`${client} exited ${status}:\n${stdout.slice(-3000)}\n${stderr.slice(-3000)}`);
      expect(sum("sha256", readFileSync(join(home, "installed"), "utf8"))).toBe(sum("sha256", DATA));
    },
  };
}

const NODE = { mirror: "npm", files: { "package.json": "{}" }, data: "node_modules/@acme/hello/data" };
const PYTHON = { mirror: "pypi", data: "site/hello.txt" };

/** `script` makes commands of the page's blocks, where they are not all commands for this client. */
export const CLIENTS = {
  npm: { ...NODE, use: "npm install --no-update-notifier @acme/hello" },
  pnpm: { ...NODE, use: "pnpm add --config.update-notifier=false @acme/hello" },
  // The sandbox's pages are those of an HTTPS site, and don't tell Yarn to accept plain HTTP.
  yarn: {
    ...NODE,
    use: "YARN_UNSAFE_HTTP_WHITELIST=127.0.0.1 YARN_ENABLE_TELEMETRY=0 YARN_NODE_LINKER=node-modules yarn add @acme/hello",
  },
  pip: { ...PYTHON, use: "python3 -m pip --disable-pip-version-check install --target site hello" },
  uv: { ...PYTHON, use: "uv pip install --python /usr/bin/python3 --target site hello" },
  apt: {
    mirror: "debs",
    use: 'mkdir root && apt-get install -y -o "DPkg::Options::=--instdir=$HOME/root" hello',
    data: "root/opt/hello",
  },
  dnf: {
    mirror: "rpms",
    use: 'dnf -y --installroot "$HOME/root" --releasever=9 --setopt="*.repo_gpgcheck=1" install hello',
    data: "root/opt/hello",
  },
  pacman: {
    mirror: "arch",
    script: (blocks) => [
      "mkdir -p root /var/lib/pacman /var/cache/pacman/pkg",
      `printf '[options]\\nArchitecture = auto\\nSigLevel = Required\\nRootDir = %s/root\\nDBPath = /var/lib/pacman\\nLogFile = /dev/null\\nGPGDir = ${GNUPGHOME}\\n' "$HOME" >/etc/pacman.conf`,
      ...blocks,
    ],
    use: "pacman -S --noconfirm hello",
    data: "root/data",
  },
  mvn: {
    mirror: "maven",
    script: (blocks) => [
      ...blocks.filter((block) => !block.startsWith("<")),
      `mkdir .m2 && echo '<settings>${blocks.map((block) => block.replace(/^<(\w+)>[^]*|[^]+/, (all, tag) => (tag ? `<${tag}s>${all}</${tag}s>` : ""))).join("")}</settings>' >.m2/settings.xml`,
    ],
    // An extension is the one thing that Maven fetches with no plugin. The range makes it read the metadata.
    files: {
      "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
        <packaging>pom</packaging><build><extensions><extension>
        <groupId>org.example</groupId><artifactId>hello</artifactId><version>[1,2)</version>
        </extension></extensions></build></project>`,
    },
    use: 'MAVEN_OPTS="-Duser.home=$HOME" mvn --batch-mode --strict-checksums validate && bsdtar -xf .m2/repository/org/example/hello/1.0/*.jar',
    data: "data",
  },
  cargo: {
    mirror: "crates",
    files: {
      "app/Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\n[dependencies]\nhello = "1"\n',
      "app/src/lib.rs": "",
    },
    use: "(cd app && cargo check)",
    data: ".cargo/registry/src/*/hello-1.0.0/data",
  },
  go: {
    mirror: "go",
    files: { "app/go.mod": "module app\n" },
    use: "(cd app && GOSUMDB=off GOFLAGS=-modcacherw go get example.org/Hello)",
    data: "go/pkg/mod/example.org/*/data",
  },
  micromamba: {
    mirror: "conda-forge",
    script: (blocks) => blocks.filter((block) => !block.startsWith("conda")),
    use: "micromamba create --yes --prefix ./env hello",
    data: "env/data",
  },
  bundler: {
    mirror: "rubygems",
    files: { Gemfile: 'source "https://rubygems.org"\ngem "hello"\n' },
    use: "BUNDLE_PATH=vendor bundle install",
    data: "vendor/ruby/*/gems/hello-1.0/data",
  },
};
