import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { create } from "tar";
import { renderManager, renderServer, renderWorker, type Host } from "../../../src/mirror/hosts";
import { loadSite } from "../../../src/mirror/site/load";
import { folderWith } from "../folders";
import { deployedJson, uploaded } from "../hosts";
import { siteFile } from "../stacks";
import { script } from "./layer";

export const PASSWORD = "s3cr3t-of-the-upstream";
export const MANAGER = "127.0.0.1:14242";

/** The mirrors that the lab's rsync daemon offers. */
export const MIRRORS = {
  open: { upstream: "rsync://127.0.0.1/open/" },
  locked: {
    upstream: "rsync://127.0.0.1/locked/",
    rsync: { username: "reader", password: { ssm: "/rsync-password" } },
  },
  late: { upstream: "rsync://127.0.0.1/late/", keepDeleted: 0 },
};

function write(path: string, content: string | Buffer) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** Packs tunasync as its project does, and gives the archive's checksum. */
export function packRelease(file: string, build = "") {
  const cwd = folderWith();
  const names = ["tunasync", "tunasynctl"];
  // Hosts install tunasynctl for people, and never run it.
  writeFileSync(join(cwd, "tunasynctl"), `#!/bin/false\n${build}`);
  copyFileSync(process.env.TUNASYNC_BIN || script("stand-ins/tunasync.py"), join(cwd, "tunasync"));
  for (const name of names) chmodSync(join(cwd, name), 0o755);
  create({ cwd, file, gzip: { level: 1 }, sync: true }, names);
  return createHash("sha256").update(readFileSync(file)).digest("hex");
}

/** The world round the hosts, as the folder that a lab serves: upstreams, the release, buckets and EFS. */
export function makeWorld() {
  const folder = folderWith({
    ...Object.fromEntries(Object.keys(MIRRORS).map((name) => [`upstream/${name}/hello.txt`, `from ${name}`])),
    "shared/ssm/rsync-password": PASSWORD,
  });
  const shared = (...path: string[]) => join(folder, "shared", ...path);
  for (const path of ["efs/fsap-tools", "efs/fsap-mirrors", "lifecycle", "s3/packages/static", "../releases"])
    mkdirSync(shared(path), { recursive: true });
  // Services write here, and they are not root.
  chmodSync(shared("s3/packages/static"), 0o777);

  writeFileSync(join(folder, "rsyncd.secrets"), `reader:${PASSWORD}\n`, { mode: 0o600 });
  const modules = Object.keys(MIRRORS).flatMap((name) => [
    `[${name}]`,
    `path = ${folder}/upstream/${name}`,
    ...(name === "locked" ? ["auth users = reader", `secrets file = ${folder}/rsyncd.secrets`] : []),
  ]);
  write(join(folder, "rsyncd.conf"), ["reverse lookup = no", ...modules, ""].join("\n"));
  const checksum = packRelease(join(folder, "releases/tunasync.tar.gz"));

  /** Each role's user data and configuration, for a site with these mirrors. With an empty `sha256`, nothing is pinned. */
  function render(mirrors: object, sha256 = checksum) {
    const [loaded] = loadSite(
      siteFile({ access: "public", mirrors, tunasync: { url: "https://localhost/tunasync.tar.gz" } }),
    ).stages;
    const stage = { ...loaded, tunasync: { ...loaded.tunasync, sha256: { amd64: sha256, arm64: sha256 } } };
    const wiring = (role: string) => ({
      group: `${role}-group`,
      configBucket: "config",
      configPrefix: `${role}/`,
      packageBucket: "packages",
      logGroup: "/hosts",
      fileSystemId: "fs-1",
      revision: "1",
      toolsAccessPointId: "fsap-tools",
      mirrorsAccessPointId: "fsap-mirrors",
      databaseHost: "localhost",
      managerHost: MANAGER,
    });
    return {
      manager: renderManager(stage, { ...wiring("manager"), deployed: deployedJson(stage) }),
      worker: renderWorker(stage, 1, wiring("worker")),
      server: renderServer(stage, wiring("server")),
    };
  }

  /** Does to the configuration bucket what a deployment would. */
  function upload(hosts: Record<string, Host>) {
    for (const [role, host] of Object.entries(hosts)) {
      rmSync(shared("s3/config", role), { recursive: true, force: true });
      for (const [name, content] of Object.entries(uploaded(host)))
        write(shared("s3/config", role, name), content);
    }
  }

  return { folder, shared, render, upload };
}
