// The commands on the help pages, as `preview` serves them, run by real clients on signed repositories.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "../helpers/folders";
import { publishApt, publishPypi, publishYum } from "../helpers/repositories/publish";
import { CLI, run, start, succeed, until } from "../helpers/run";

const SITE = `name: example
mirrors:
  debs: { kind: apt, upstream: "rsync://rsync.example.org/debs/", releases: [stable] }
  rpms: { kind: yum, upstream: "rsync://rsync.example.org/rpms/", releases: ["9"], path: "el/{release}" }
  wheels: { kind: pypi, upstream: "rsync://rsync.example.org/wheels/" }
stages:
  dev: { account: "123456789012", region: us-east-1 }
`;

// In its own mount namespace, with an /etc and a /var that hold nothing of this machine's package managers.
const NEW_MACHINE = `
mkdir -p etc/apt/{sources.list.d,apt.conf.d,preferences.d} etc/yum.repos.d etc/dnf/vars
mkdir -p var/{lib/apt/lists/partial,cache/apt/archives/partial,lib/dpkg,log,tmp}
cp -a /etc/{passwd,group,hosts,os-release,ld.so.cache,alternatives} etc/
touch var/lib/dpkg/status
echo 'APT::Sandbox::User "root"; APT::Architecture "amd64";' >etc/apt/apt.conf.d/test
echo 9 >etc/dnf/vars/releasever
mount --bind etc /etc
mount --bind var /var
sudo() { "$@"; }
`;

const folder = folderWith({ "site.yaml": SITE });
const root = join(folder, "tree");
const signing = { env: { ...process.env, GNUPGHOME: folderWith() } };
const gpg = (...args) => succeed(["gpg", "--batch", "--passphrase=", ...args], signing);
const keys = {};
let preview, url;

beforeAll(async () => {
  for (const name of ["publisher", "stranger"]) {
    await gpg("--quick-generate-key", name, "rsa2048", "sign");
    keys[name] = await gpg("--armor", "--export", name);
  }
  const packages = { hello: "1.0" };
  await publishApt(join(root, "debs"), packages);
  const suite = join(root, "debs/dists/stable");
  await gpg(
    "--local-user=publisher",
    "--output",
    join(suite, "InRelease"),
    "--clearsign",
    join(suite, "Release"),
  );
  const rpms = join(root, "rpms/el/9");
  const { hello } = await publishYum(rpms, packages);
  await succeed(
    ["rpmsign", "-D", "__gpg /usr/bin/gpg", "-D", "_gpg_name publisher", "--addsign", join(rpms, hello)],
    signing,
  );
  await succeed(["createrepo_c", rpms]);
  publishPypi(join(root, "wheels"), packages);

  preview = start([process.execPath, CLI, "preview", "--root", root, "--json"], { cwd: folder });
  await until(() => preview.seen.stdout.endsWith("}\n") || preview.child.exitCode !== null, "the preview");
  expect(JSON.parse(preview.seen.stdout)).toHaveProperty("url");
  ({ url } = JSON.parse(preview.seen.stdout));
}, 180_000);

afterAll(async () => {
  await succeed(["gpgconf", "--kill", "gpg-agent"], signing);
  preview?.child.kill();
  await preview?.done;
});

async function commandsOf(mirror) {
  const page = await (await fetch(`${url}help/${mirror}.html`)).text();
  const entities = { lt: "<", gt: ">", quot: '"', amp: "&" };
  const blocks = [...page.matchAll(/<pre[^>]*>(.*?)<\/pre>/gs)].map(([, html]) =>
    html.replace(/<[^>]*>/g, "").replace(/&(\w+);/g, (_, name) => entities[name]),
  );
  // Otherwise pip would go to its default index.
  expect(blocks.join("\n")).toContain(`${url}${mirror}/`);
  return blocks.join("\n");
}

/** Follows a mirror's page with `key` saved as it asks, and then runs `use`. */
async function follow(mirror, key, use) {
  const home = folderWith({ "key.asc": key });
  writeFileSync(join(home, "script"), [NEW_MACHINE, await commandsOf(mirror), use].join("\n"));
  const env = { PATH: "/usr/bin:/bin", HOME: home, LC_ALL: "C.UTF-8" };
  const result = await run(["unshare", "--map-root-user", "--mount", "bash", "-e", "script"], {
    cwd: home,
    env,
  });
  return { ...result, home };
}

const APT = "apt-get download hello";
const DNF = "dnf --assumeyes install --downloadonly --destdir=. hello";
const PIP = "python3 -m pip --disable-pip-version-check download hello";

test.each([
  ["apt", "debs", APT, "hello_1.0_all.deb"],
  ["dnf", "rpms", DNF, "hello-1.0-1.noarch.rpm"],
  ["pip", "wheels", PIP, "hello-1.0-py3-none-any.whl"],
])(
  "after the page's commands, %s gets a package from the mirror",
  async (_, mirror, use, file) => {
    const { home, ...result } = await follow(mirror, keys.publisher, use);
    expect(result).toEqual({ status: 0, stdout: expect.any(String), stderr: expect.any(String) });
    expect(readFileSync(join(home, file)).length).toBeGreaterThan(0);
    expect(existsSync("/etc/apt/sources.list.d/mirror-debs.sources")).toBe(false);
  },
  120_000,
);

test.each([
  ["apt", "debs", APT, /is not signed/],
  ["dnf", "rpms", DNF, /GPG check FAILED/],
])(
  "%s still refuses what another key has signed",
  async (_, mirror, use, complaint) => {
    const { status, stderr } = await follow(mirror, keys.stranger, use);
    expect(stderr).toMatch(complaint);
    expect(status).not.toBe(0);
  },
  120_000,
);
