import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unpack } from "../mirror/hosts/support";
import { openLab, type Lab, type Machine } from "../helpers/boot/lab";
import { makeWorld, MANAGER, MIRRORS, packRelease, PASSWORD } from "../helpers/boot/site";
import { until } from "../helpers/run";

// The life of one stage's hosts, from their real user data. Each test goes on from the one before.
const { open, locked, late } = MIRRORS;
const world = makeWorld();
const first = world.render({ open, locked });

let lab: Lab, manager: Machine, worker: Machine, server: Machine, hosts: Machine[];
beforeAll(async () => {
  world.upload(first);
  lab = await openLab(world.folder);
  hosts = Object.entries(first).map(([role, { userData }]) => lab.machine(role, userData));
  [manager, worker, server] = hosts;
  await Promise.all(hosts.map((host) => host.boot()));
});
afterAll(() => lab?.close());

const curl = (url: string, ...options: string[]) => lab.run("curl", "--silent", ...options, url);
const served = (path: string) => curl(`http://127.0.0.1:8080${path}`, "--write-out", " %{http_code}");
const ask = async (path: string) => JSON.parse(await curl(`http://${MANAGER}${path}`, "--fail"));
const tell = (path: string, body: object) =>
  curl(`http://${MANAGER}${path}`, "--fail", "--json", JSON.stringify(body));
const names = (rows) => rows.map(({ name }) => name).sort();

const hookResults = ({ name }: Machine) => readFileSync(world.shared(`lifecycle/i-${name}`), "utf8");
const published = () => readFileSync(world.shared("s3/packages/static/tunasync.json"), "utf8");
const mainPids = () =>
  Promise.all(hosts.map((host) => host.sh(`systemctl show -P MainPID mirrorform-${host.name}`)));

/** Runs now what a timer would run soon, and says whether it succeeded. */
async function runTask(host: Machine, task: string) {
  // The first start may only join a run that the timer began earlier.
  // systemd allows five starts in 10 s, and a pattern would not reset the count of an idle unit.
  const start = `systemctl reset-failed mirrorform-${task} || true; systemctl start mirrorform-${task}`;
  return (await host.attempt(`${start} || true; ${start}`)).status === 0;
}

async function eventually(what: string, condition: () => Promise<unknown>) {
  await until(() => condition().catch(() => false), what, 90).catch(async (error) => {
    throw new Error([error.message, ...(await Promise.all(hosts.map((host) => host.logs())))].join("\n"));
  });
}

const synced = (mirror: string) =>
  eventually(`${mirror} to sync`, async () =>
    (await ask("/jobs")).some(({ name, status }) => name === mirror && status === "success"),
  );

async function deploy(mirrors: object) {
  const next = world.render(mirrors);
  for (const role of Object.keys(first)) expect(next[role].userData).toBe(first[role].userData);
  world.upload(next);
  // As its timer would, a host tries again after a run that failed.
  for (const host of hosts) await eventually("the new configuration", () => runTask(host, "configure"));
}

async function expectRunning() {
  const expected = [
    { host: manager, user: "tunasync", timers: ["configure", "requests", "status"] },
    { host: worker, user: "tunasync", timers: ["configure", "register"] },
    { host: server, user: "mirror", timers: ["configure"] },
  ];
  for (const { host, user, timers } of expected) {
    const units = [`${host.name}.service`, ...timers.map((timer) => `${timer}.timer`)];
    for (const unit of units) expect(await host.sh(`systemctl is-active mirrorform-${unit}`)).toBe("active");
    const pid = `$(systemctl show -P MainPID mirrorform-${host.name})`;
    expect(await host.sh(`ps -o user= --pid ${pid} --ppid ${pid} | sort -u`)).toBe(user);
    expect(JSON.parse(await host.sh("cat /run/cloud-init/result.json")).v1.errors).toEqual([]);
  }
}

test("the hosts have only loopback, and NoCloud is their data source", async () => {
  for (const host of hosts) {
    expect(await host.sh("ip -oneline link show up | cut -d' ' -f2; ip route")).toBe("lo:");
    expect(await host.sh("cloud-id")).toBe("nocloud");
  }
});

test("each role completes its lifecycle hook, and runs its service without root", async () => {
  for (const host of hosts) expect(hookResults(host)).toBe(`${host.name}-group boot CONTINUE\n`);
  await expectRunning();
  expect(await server.sh("findmnt -no VFS-OPTIONS /srv/mirrors")).toMatch(/^ro,/);
});

test("the worker registers and syncs, with a password that it reads itself, and nginx serves the files", async () => {
  expect(await ask("/workers")).toMatchObject([{ id: "worker-1", url: "http://127.0.0.1:6000/" }]);
  for (const mirror of ["open", "locked"]) {
    await synced(mirror);
    expect(await served(`/${mirror}/hello.txt`)).toBe(`from ${mirror} 200`);
  }
  const places = "/etc/mirrorform/ /var/lib/cloud /var/log /lab/s3";
  const search = await worker.attempt(`grep -rlF ${PASSWORD} ${places}`);
  expect(search).toMatchObject({ status: 1, stdout: "" });
});

test("the server follows a link only within its mirror, and does not start on a mount that follows all", async () => {
  const tree = world.shared("efs/fsap-mirrors");
  const links = { inside: "hello.txt", outside: "/etc/passwd", through: "/etc" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(tree, "open", name));
  expect(await served("/open/inside")).toBe("from open 200");
  for (const path of ["outside", "through/passwd"]) expect(await served(`/open/${path}`)).toMatch(/ 404$/);

  const start = "systemctl start mirrorform-server";
  await server.sh(
    "systemctl stop mirrorform-server; umount /srv/linkless; mount -o bind /srv/mirrors /srv/linkless",
  );
  expect((await server.attempt(start)).status).not.toBe(0);
  await server.sh(`systemctl stop mirrorform-server; umount /srv/linkless; mount /srv/linkless; ${start}`);
  await eventually("nginx", async () => (await served("/open/inside")) === "from open 200");
  for (const name of Object.keys(links)) rmSync(join(tree, "open", name));
});

test("the published status has neither credentials nor nameless rows", async () => {
  const row = (await ask("/workers/worker-1/jobs")).find(({ name }) => name === "locked");
  await tell("/workers/worker-1/jobs/locked", {
    ...row,
    upstream: `rsync://reader:${PASSWORD}@127.0.0.1/locked/`,
  });
  await tell("/cmd", { cmd: "stop", worker_id: "worker-1", mirror_id: "unknown" });
  expect(JSON.stringify(await ask("/jobs"))).toContain(PASSWORD);

  expect(await runTask(manager, "status")).toBe(true);
  expect(JSON.parse(published())).toMatchObject([
    { name: "locked", status: "success", upstream: locked.upstream },
    { name: "open", status: "success", upstream: open.upstream, last_update_ts: expect.any(Number) },
  ]);
  expect(published()).not.toContain(PASSWORD);
});

test("an added mirror is synced and served with no restart", async () => {
  const before = await mainPids();
  await deploy({ open, locked, late });
  await synced("late");
  await eventually("late to be served", async () => (await served("/late/hello.txt")) === "from late 200");
  expect(await mainPids()).toEqual(before);
});

test("a removed mirror loses its status and keeps its files", async () => {
  const before = await mainPids();
  await deploy({ open, late });
  await eventually("locked to be gone", async () => (await served("/locked/hello.txt")).endsWith(" 404"));

  expect(await runTask(manager, "status")).toBe(true);
  expect(names(await ask("/jobs"))).toEqual(["late", "open"]);
  expect(names(JSON.parse(published()))).toEqual(["late", "open"]);
  expect(readFileSync(world.shared("efs/fsap-mirrors/locked/hello.txt"), "utf8")).toBe("from locked");
  expect(await mainPids()).toEqual(before);
});

test("a sync's log is where the agent looks for it", async () => {
  expect(await worker.sh("cat /var/log/mirrorform-syncs/open.log")).toMatch(
    /the job began at[^]*exited with 0/,
  );
});

test("a request to prune has the worker delete the removed mirror, and no other", async () => {
  await manager.sh(`cd /lab/s3/config; mkdir -m 777 requests results
    echo '{"prune":["locked","open"]}' >request; mv request requests/prune.json`);
  await eventually("the answer", async () => {
    await runTask(manager, "requests");
    await runTask(worker, "register");
    return existsSync(world.shared("s3/config/results/prune.json"));
  });
  expect(readdirSync(world.shared("efs/fsap-mirrors")).sort()).toEqual([".mirrorform", "late", "open"]);
});

test.each([
  ["worker", "worker.conf", "tunasync could not run it", (text) => text.replace("/open/", "/open")],
  ["server", "nginx.conf", "nginx -t failed", (text) => `${text}\nnonsense on;\n`],
])("the %s refuses a bad %s, and goes on with the old one", async (role, file, reason, spoil) => {
  const host = role === "worker" ? worker : server;
  const [before, active] = [await mainPids(), await host.sh(`cat /etc/mirrorform/${file}`)];
  const good = world.render({ open, late })[role];
  world.upload({ [role]: { ...good, config: { ...good.config, [file]: spoil(good.config[file]) } } });

  expect(await runTask(host, "configure")).toBe(false);
  expect(await host.sh("cat /var/log/mirrorform.log")).toContain(`changed nothing: ${reason}`);
  expect(await host.sh(`cat /etc/mirrorform/${file}`)).toBe(active);
  expect(await served("/open/hello.txt")).toBe("from open 200");
  expect(await mainPids()).toEqual(before);

  world.upload({ [role]: good });
  expect(await runTask(host, "configure")).toBe(true);
});

/** Changes a file upstream, and has the manager start a sync. */
async function expectSyncOf(content: string) {
  writeFileSync(join(world.folder, "upstream/open/hello.txt"), content);
  await tell("/cmd", { cmd: "start", worker_id: "worker-1", mirror_id: "open" });
  await eventually("the new file", async () => (await served("/open/hello.txt")) === `${content} 200`);
  await synced("open");
}

test("an emptied upstream is refused and reported, and followed once a request accepts the loss", async () => {
  rmSync(join(world.folder, "upstream/late/hello.txt"));
  await tell("/cmd", { cmd: "start", worker_id: "worker-1", mirror_id: "late" });
  const row = async () => {
    await runTask(manager, "status");
    return JSON.parse(published()).find(({ name }) => name === "late");
  };
  await eventually("the refusal", async () => (await row()).status === "failed");
  expect((await row()).data_loss).toMatchObject({
    before: { files: 1 },
    after: { files: 0 },
    prevented: true,
  });
  expect(await served("/late/hello.txt")).toBe("from late 200");

  await manager.sh(`cd /lab/s3/config
    echo '{"mirror":"late","allowDataLoss":true}' >request; mv request requests/a.json`);
  expect(await runTask(manager, "requests")).toBe(true);
  await synced("late");
  expect(await served("/late/hello.txt")).toMatch(/ 404$/);
  expect(await row()).not.toHaveProperty("data_loss");
});

test("the worker registers again after the manager has lost its database", async () => {
  const before = await mainPids();
  await worker.sh("systemctl stop mirrorform-register.{timer,service}");
  await lab.run("redis-cli", "-s", "/run/redis.sock", "flushall");
  expect(await ask("/workers")).toBeNull();

  await worker.sh("systemctl start mirrorform-register.timer");
  expect(await runTask(worker, "register")).toBe(true);
  await expectSyncOf("after the loss");
  expect(await mainPids()).toEqual(before);
});

test("a host whose tunasync has the wrong checksum installs nothing and is abandoned", async () => {
  const host = lab.machine("tampered", world.render({ open, late }, "0".repeat(64)).manager.userData);
  await host.boot();
  expect(hookResults(host)).toBe("manager-group boot ABANDON\n");
  expect(await host.sh("cat /var/log/cloud-init-output.log")).toContain("does not have the SHA-256");
  expect(await host.sh("ls /usr/local/bin; systemctl show -P ActiveState mirrorform-manager")).toBe(
    "inactive",
  );
});

test("after a reboot every host mounts, starts, syncs and serves again", async () => {
  await Promise.all(hosts.map((host) => host.reboot()));
  for (const port of [14242, 6000, 8080])
    await eventually(`port ${port}`, () => curl(`http://127.0.0.1:${port}/`).then(() => true));
  await expectRunning();
  await expectSyncOf("after the second boot");
  for (const host of hosts) expect(hookResults(host)).toBe(`${host.name}-group boot CONTINUE\n`);
});

describe("when the address of tunasync serves other bytes than the stage's first host got", () => {
  const only = (folder: string) => join(world.shared(folder), readdirSync(world.shared(folder))[0]);
  const release = join(world.folder, "releases/tunasync.tar.gz");
  let host: Machine, record: string, cache: string, other: string, saved: Map<string, Buffer>;
  let firstSum: string;

  /** Boots the host again from the user data for this pin, up to its service, whose port the manager has. */
  async function install(pin: string, prelude = "") {
    const [{ boot }] = unpack(world.render({ open, late }, pin).manager);
    const script = boot.slice(0, boot.indexOf("systemctl daemon-reload")).replace("sleep 15", "");
    writeFileSync(world.shared("install.sh"), prelude + script);
    const { status, stderr } = await host.attempt("rm -f /usr/local/bin/tunasync*; bash /lab/install.sh");
    return { status, stderr, installed: await host.sh("cat /usr/local/bin/tunasynctl || true") };
  }
  const refused = (reason: string) => ({ status: 1, stderr: expect.stringContaining(reason), installed: "" });

  beforeAll(() => {
    [record, cache] = [only("s3/config/checksums/v1"), only("efs/fsap-tools/cache")];
    saved = new Map([record, cache, release].map((file) => [file, readFileSync(file)]));
    firstSum = readFileSync(record, "utf8").trim();
  });
  beforeEach(() => {
    other = packRelease(release, "other");
  });
  afterEach(() => saved.forEach((bytes, file) => writeFileSync(file, bytes)));

  test("a new host with no pin and no cache installs nothing and is abandoned", async () => {
    rmSync(cache);
    host = lab.machine("unpinned", world.render({ open, late }, "").manager.userData);
    await host.boot();
    expect(hookResults(host)).toBe("manager-group boot ABANDON\n");
    expect(await host.sh("cat /var/log/cloud-init-output.log")).toContain(`first tunasync had ${firstSum}`);
    expect(await host.sh("ls /usr/local/bin")).toBe("");
    expect(readFileSync(record, "utf8").trim()).toBe(firstSum);
  });

  test("a host takes the first bytes from the cache, and never other ones", async () => {
    expect(await install("")).toMatchObject({ status: 0, installed: "#!/bin/false" });
    packRelease(cache, "planted");
    expect(await install("")).toEqual(refused(`first tunasync had ${firstSum}`));
  });

  test("a later pin of the other bytes is refused, until the operator rewrites the record", async () => {
    expect(await install(other)).toEqual(refused(`that the site pins, but ${firstSum}`));
    writeFileSync(record, `${other}\n`);
    expect(await install(other)).toMatchObject({ status: 0, installed: "#!/bin/false\nother" });
  });

  test("a stage that has a cache and no record yet refuses them too", async () => {
    rmSync(record);
    for (const pin of ["", other]) expect(await install(pin)).toEqual(refused(`has ${firstSum}`));
    expect(readdirSync(dirname(record))).toEqual([]);
  });

  test("a cache that has the pinned bytes needs no download, and makes the record", async () => {
    rmSync(record);
    expect(await install(firstSum)).toMatchObject({ status: 0, installed: "#!/bin/false" });
    expect(readFileSync(record, "utf8").trim()).toBe(firstSum);
  });

  test("the loser of a race for the record is held to the winner's bytes", async () => {
    for (const file of [record, cache]) rmSync(file);
    // The other host writes its record while this one downloads.
    const rival = `echo ${firstSum} >${record.replace(world.shared(), "/lab")}`;
    const result = await install("", `curl() { ${rival}; command curl "$@"; }\n`);
    expect(result).toEqual(refused(`first tunasync had ${firstSum}`));
  });

  test("a first download that is no release, or not the pinned one, is not recorded", async () => {
    for (const file of [record, cache]) rmSync(file);
    expect(await install(firstSum)).toEqual(refused("the download does not have the SHA-256"));
    writeFileSync(release, "<html>Sign in</html>");
    expect(await install("")).toEqual(refused("not an archive of tunasync"));
    expect(readdirSync(dirname(record))).toEqual([]);
  });
});

test("the boot script can run again, and then takes tunasync from the cache on EFS", async () => {
  rmSync(join(world.folder, "releases/tunasync.tar.gz"));
  await Promise.all(hosts.map((host) => host.sh("/var/lib/cloud/instance/scripts/boot.sh")));
  for (const host of hosts) expect(hookResults(host)).toBe(`${host.name}-group boot CONTINUE\n`.repeat(2));
  await expectRunning();
});
