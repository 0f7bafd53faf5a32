// Real package managers that know one repository, keep their state in a folder of their own and install nothing.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "../folders";
import { succeed } from "../run";
import { ARCHITECTURE, SUITE } from "./publish";

export interface Client {
  /** Refreshes the indexes and downloads a package. Gives the files by name, or rejects with the client's output. */
  download(name: string): Promise<Record<string, Buffer>>;
}

/** Debian's own, since another Python earlier on PATH may have no pip. */
const PYTHON = "/usr/bin/python3";

/** Nothing is inherited, so no proxy or index of this machine's applies. */
const environment = (home: string) => ({ PATH: "/usr/bin:/bin", HOME: home, LC_ALL: "C.UTF-8" });

function client(commands: (name: string) => string[][], env: NodeJS.ProcessEnv): Client {
  return {
    async download(name) {
      const cwd = folderWith();
      for (const command of commands(name)) await succeed(command, { cwd, env });
      return Object.fromEntries(readdirSync(cwd).map((file) => [file, readFileSync(join(cwd, file))]));
    },
  };
}

export function aptClient(url: string) {
  const home = folderWith({ "etc/apt/sources.list": `deb [trusted=yes] ${url} ${SUITE} main\n`, status: "" });
  for (const folder of [
    "etc/apt/apt.conf.d",
    "etc/apt/preferences.d",
    "var/lib/apt/lists/partial",
    "var/cache/apt/archives/partial",
  ])
    mkdirSync(join(home, folder), { recursive: true });
  const settings = {
    Dir: home,
    "Dir::State::status": join(home, "status"),
    "APT::Architecture": ARCHITECTURE,
    "APT::Architectures": ARCHITECTURE,
    // Otherwise root's downloads run as _apt, which cannot enter these folders.
    "APT::Sandbox::User": "root",
    // Otherwise some failed updates are only warnings.
    "APT::Update::Error-Mode": "any",
    "Acquire::Retries": "0",
  };
  // Unlike -o, this file is read early enough to keep /etc/apt out.
  const APT_CONFIG = join(home, "apt.conf");
  writeFileSync(
    APT_CONFIG,
    Object.entries(settings)
      .map(([key, value]) => `${key} "${value}";\n`)
      .join(""),
  );
  return client(
    (name) => [
      ["apt-get", "update"],
      ["apt-get", "download", name],
    ],
    { ...environment(home), APT_CONFIG },
  );
}

export function dnfClient(url: string) {
  const home = folderWith({
    "dnf.conf": `[main]\nreposdir=/dev/null\nplugins=0\nretries=1\n[mirror]\nname=mirror\nbaseurl=${url}\ngpgcheck=0\nskip_if_unavailable=0\n`,
  });
  const dnf = [
    "dnf",
    "--config",
    join(home, "dnf.conf"),
    "--installroot",
    join(home, "root"),
    "--releasever=1",
  ];
  return client(
    (name) => [
      [...asRoot(), ...dnf, "--refresh", "--assumeyes", "install", "--downloadonly", "--destdir=.", name],
    ],
    environment(home),
  );
}

/** `dnf install` wants user 0 even to download. */
const asRoot = () => (process.getuid() === 0 ? [] : ["unshare", "--map-root-user"]);

export function pipClient(indexUrl: string) {
  const home = folderWith();
  const pip = [PYTHON, "-m", "pip", "--disable-pip-version-check", "--retries=0"];
  return client((name) => [[...pip, "download", "--index-url", indexUrl, name]], {
    ...environment(home),
    PIP_CONFIG_FILE: "/dev/null",
  });
}
