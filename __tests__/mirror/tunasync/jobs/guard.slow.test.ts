import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { findProgram } from "../../../../src/support/programs";
import { folderWith } from "../../../helpers/folders";
import { startUpstream } from "../../../helpers/repositories/servers";
import { download, python, recorded, serve } from "../../hosts/programs";
import { roles, SEED } from "../../hosts/support";
import { installed } from "../../../helpers/hosts";
import { aroundTransfers, numbered, replace, script, sh, snapshot, synced, worker } from "./support";

jest.setTimeout(120_000);

const APT = { kind: "apt" };
const AT_ONCE = { keepDeleted: "0" };

async function expectRefusal(made, change) {
  const before = snapshot(made.tree);
  change();
  const { ok, log } = await made.sync();
  expect({ ok, log }).toEqual({ ok: false, log: expect.stringContaining("the tree would shrink from") });
  expect(log).toContain("run: mirrorform sync a --stage dev --allow-data-loss");
  expect(snapshot(made.tree)).toBe(before);
}

describe("a sync that would leave the tree a third smaller is refused, and changes nothing", () => {
  test.each([
    [2000, 120, {}],
    [500, 6, {}],
    [300, 200, {}],
    [3, 2, {}],
    [1, 0, {}],
    [30, 10, { rsync: { options: ["-q"] } }],
    [30, 10, { rsync: { override: ["-rt", "--delete-before"] } }],
    [30, 10, { image: "sync:1" }],
    [30, 10, { successCodes: ["23", "25", "75", "76"] }],
  ])("from %i files to %i, with %j", async (from, to, keys) => {
    const made = await synced(keys, numbered(from));
    await expectRefusal(made, () => replace(made.source, numbered(to)));
  });

  test("although it would also add and overwrite files", async () => {
    const made = await synced(APT, { ...numbered(30), Release: "old" });
    await expectRefusal(made, () =>
      replace(made.source, { "pool/0": "other", "pool/new": "x", Release: "newer" }),
    );
  });

  test.each([{}, APT])("when every file is truncated, with %j", async (keys) => {
    const made = await synced(keys, numbered(30, "", "x".repeat(100)));
    await expectRefusal(made, () => replace(made.source, numbered(30, "", "x")));
  });

  test("when a file takes the place of a folder", async () => {
    const made = await synced({}, numbered(30));
    await expectRefusal(made, () => replace(made.source, { pool: "x".repeat(30) }));
  });

  test("over ssh", async () => {
    const source = folderWith(numbered(30));
    const made = worker({}, { source, url: `me@upstream.invalid:${source}/` });
    const ssh = '#!/bin/sh\nuntil [ "$1" = rsync ]; do shift; done; exec sh -c "$*"';
    writeFileSync(join(made.root, "bin/ssh"), ssh, { mode: 0o755 });
    expect((await made.sync()).ok).toBe(true);
    await expectRefusal(made, () => replace(source, numbered(10)));
  });

  const TRUNCATE = "truncate -s 1 pool/*; mkdir -p new; touch new/file; ln -sfn new link; rm -rf empty";
  test.each([
    ["is emptied", {}, "rm -rf ./*"],
    ["is truncated", {}, TRUNCATE],
    ["is truncated, as an apt mirror", APT, TRUNCATE],
    [
      "swaps files and folders",
      {},
      "rm -rf pool index link; touch pool; mkdir index link; touch index/a link/0",
    ],
  ])("when, after the dry run, the upstream %s", async (_, keys, change) => {
    const source = folderWith({ ...numbered(30, "", "x".repeat(100)), index: "old" });
    symlinkSync("pool", join(source, "link"));
    mkdirSync(join(source, "empty"));
    const made = await synced(keys, {}, { source });
    writeFileSync(join(source, "pool/0"), "a change to fetch");
    await expectRefusal(made, () => aroundTransfers(made, change));
  });

  test("whatever the files are called", async () => {
    const name = fc.stringMatching(/^[a-c \n|\\#0é*-]{1,8}$/);
    const names = fc.sample(fc.uniqueArray(name, { minLength: 60, maxLength: 60 }), {
      seed: SEED,
      numRuns: 1,
    })[0];
    const files = (list, text) => Object.fromEntries(list.map((each) => [`\\#012${each}`, text]));
    const made = await synced({}, files(names.slice(0, 30), "x".repeat(100)));
    expect(made.files().sort()).toEqual(Object.keys(files(names.slice(0, 30), "")).sort());
    const worse = folderWith(files(names, ""));
    writeFileSync(join(made.source, `\\#012${names[0]}`), "a change to fetch");
    await expectRefusal(made, () => aroundTransfers(made, `cp -R ${worse}/. .`));
    await expectRefusal(made, () => rmSync(join(made.root, "bin/rsync")));
  });
});

test.each(["", '{"version":2,"size":{"files":1,"bytes":1}}'])(
  "a record that reads %j is named, and nothing is synced",
  async (text) => {
    const made = await synced({}, numbered(3));
    mkdirSync(join(made.root, "tools/guard/a"), { recursive: true });
    writeFileSync(join(made.root, "tools/guard/a/baseline.json"), text);
    expect(await made.sync()).toMatchObject({
      ok: false,
      log: expect.stringContaining("baseline.json is damaged"),
    });
  },
);

test("a listing that breaks off fails the sync, even with a code that counts as success", async () => {
  const made = await synced({ successCodes: ["12"] }, numbered(30));
  replace(made.source, {});
  const broken = `#!/bin/sh\n${findProgram("rsync")} "$@" | head -3; echo connection lost >&2; exit 12`;
  writeFileSync(join(made.root, "bin/rsync"), broken, { mode: 0o755 });
  expect(await made.sync()).toMatchObject({ ok: false, log: expect.stringContaining("connection lost") });
  expect(made.files()).toHaveLength(30);
});

test("MIRRORFORM_ALLOW_EMPTY turns the guard off, and the log says so", async () => {
  const made = await synced({ ...AT_ONCE, env: { MIRRORFORM_ALLOW_EMPTY: "1" } }, numbered(30));
  replace(made.source, {});
  expect(await made.sync()).toMatchObject({ code: 0, log: expect.stringContaining("the guard is off") });
  expect(made.files()).toEqual([]);
});

describe("ordinary change is followed", () => {
  test.each([
    ["a loss of just under a third", {}, numbered(201)],
    ["every file replaced", {}, numbered(300, "new/")],
    ["every file replaced, in an apt mirror", APT, numbered(300, "new/")],
    ["every file replaced, in a container", { image: "sync:1" }, numbered(300, "new/")],
  ])("%s", async (_, keys, upstream) => {
    const made = await synced({ ...keys, ...AT_ONCE }, numbered(300));
    replace(made.source, upstream);
    expect(await made.sync()).toMatchObject({ code: 0 });
    expect(made.files().sort()).toEqual(Object.keys(upstream).sort());
    expect(readdirSync(join(made.root, "mirrors/.mirrorform/state/a"))).toEqual(["state.json"]);
  });

  test("every file replaced, after a transfer that broke off", async () => {
    const made = await synced(AT_ONCE, numbered(30));
    replace(made.source, numbered(30, "new/"));
    const restore = aroundTransfers(made, "", "exit 30");
    expect((await made.sync()).ok).toBe(false);
    expect(made.files().sort()).toEqual(Object.keys(numbered(30)).sort());
    restore();
    expect((await made.sync()).ok).toBe(true);
    expect(made.files()).toHaveLength(30);
  });

  test("every file replaced after the dry run", async () => {
    const made = await synced(AT_ONCE, numbered(30));
    replace(made.source, numbered(31));
    aroundTransfers(made, "[ -d new ] || mv pool new");
    expect((await made.sync()).ok).toBe(true);
    expect(made.files().filter((name) => name.startsWith("new/"))).toEqual(made.files());
  });

  test("a folder that takes the place of a link to it", async () => {
    const source = folderWith(numbered(30));
    symlinkSync("pool", join(source, "current"));
    const made = await synced(AT_ONCE, {}, { source });
    sh(source, "rm current; mv pool current");
    expect(await made.sync()).toMatchObject({ code: 0 });
    expect(readdirSync(made.tree)).toEqual(["current"]);
  });

  test("unless it deletes more than the job's own --max-delete", async () => {
    const made = await synced({ ...AT_ONCE, rsync: { options: ["--max-delete", "2"] } }, numbered(30));
    replace(made.source, numbered(27));
    expect(await made.sync()).toMatchObject({
      ok: false,
      log: expect.stringContaining("has deleted 3 files"),
    });
    replace(made.source, numbered(28));
    expect((await made.sync()).ok).toBe(true);
    expect(made.files()).toHaveLength(28);
  });
});

describe("an rsync daemon", () => {
  async function against(settings, keys, upstream, work) {
    const source = folderWith(upstream);
    const daemon = await startUpstream(source, settings);
    try {
      await work(await synced(keys, {}, { source, url: daemon.url }), daemon);
    } finally {
      await daemon.stop();
    }
  }

  test.each([{}, APT])("with one slot serves 8 syncs of 8, each ended cleanly, with %j", (keys) =>
    against("max connections = 1", keys, numbered(3000), async (made, daemon) => {
      const start = daemon.log().length;
      for (let run = 0; run < 8; run++) expect(await made.sync()).toMatchObject({ code: 0 });
      expect(daemon.log().slice(start)).not.toMatch(/error|unexpectedly/);
    }),
  );

  test("that still counts the dry run's connection is tried again", async () => {
    const made = await synced({}, numbered(3));
    replace(made.source, numbered(4));
    const refusing = `#!/bin/sh
case "$*" in *--dry-run*) ;; *) if mkdir ../../refused; then exit 5; fi ;; esac
exec ${findProgram("rsync")} "$@"`;
    writeFileSync(join(made.root, "bin/rsync"), refusing, { mode: 0o755 });
    expect(await made.sync()).toMatchObject({ code: 0 });
    expect([made.has("refused"), made.files().length]).toEqual([true, 4]);
  });
});

/** The manager's host, which shares the worker's `tools` folder. */
function managerOf({ paths }) {
  const folder = download({
    ...installed(roles.manager()),
    "assignment.json": '{"w1":["a"]}',
    "paths.json": JSON.stringify({ records: `${paths.tools}/guard` }),
  });
  const code = `import json, sys, manager_api, start_job, status, sync_requests
start_job.POLL_SECONDS = 0.01
if sys.argv[1] == "status": print(json.dumps(status.public_rows([{"name": "a"}], {"a"})[0]))
else: print(json.dumps(sync_requests.carry_out(manager_api.Manager(sys.argv[1]), {"w1": ["a"]}, sync_requests.parse(sys.argv[2]), "id")))`;
  const run = async (...words) => JSON.parse((await python(folder, "-c", code, ...words)).stdout);
  return {
    published: async () => (await run("status")).data_loss,
    async accept(status = "failed") {
      let runs = 0;
      const { url } = await serve((route) => {
        if (route === "POST /cmd") runs++;
        return [
          200,
          route === "GET /workers" ? recorded("workers") : [{ name: "a", status, last_started: runs }],
        ];
      });
      return run(url, '{"mirror":"a","allowDataLoss":true}');
    },
  };
}

describe("an operator", () => {
  async function refused() {
    const made = await synced({ ...APT, ...AT_ONCE }, numbered(300));
    await expectRefusal(made, () => replace(made.source, numbered(100)));
    return { made, manager: managerOf(made) };
  }
  const LOSS = { before: { files: 300, bytes: 300 }, after: { files: 100, bytes: 100 }, prevented: true };

  test("sees a loss in the status, and accepts it once", async () => {
    const { made, manager } = await refused();
    expect(await manager.published()).toEqual(LOSS);
    expect(await manager.accept()).toMatchObject({ outcome: "started", accepted: LOSS });
    expect((await made.sync()).ok).toBe(true);
    expect(made.files()).toHaveLength(100);
    expect(await manager.published()).toBeUndefined();

    replace(made.source, numbered(300));
    await made.sync();
    await expectRefusal(made, () => replace(made.source, numbered(100)));
  });

  test("has accepted it once even if the sync ends with a partial transfer", async () => {
    const made = await synced(AT_ONCE, numbered(300));
    await expectRefusal(made, () => replace(made.source, numbered(100)));
    const manager = managerOf(made);
    await manager.accept();
    aroundTransfers(made, "", "exit 23");
    expect(await made.sync()).toMatchObject({ code: 0 });
    expect(made.files()).toHaveLength(100);
    expect(await manager.published()).toBeUndefined();
  });

  test("has not accepted a deeper loss", async () => {
    const { made, manager } = await refused();
    await manager.accept();
    await expectRefusal(made, () => replace(made.source, numbered(10)));
    expect((await manager.published()).after.files).toBe(10);
  });

  test("has accepted nothing once the upstream recovers, or before a loss is reported", async () => {
    const { made, manager } = await refused();
    await manager.accept();
    replace(made.source, numbered(300));
    expect((await made.sync()).ok).toBe(true);
    expect(await manager.accept()).not.toHaveProperty("accepted");
    await expectRefusal(made, () => replace(made.source, numbered(100)));
  });

  test("has accepted nothing if the sync did not start", async () => {
    const { made, manager } = await refused();
    expect(await manager.accept("paused")).toMatchObject({ outcome: "refused" });
    await expectRefusal(made, () => undefined);
  });
});

describe("a command that shrinks its tree", () => {
  const copying = script('rsync -r --delete "$TUNASYNC_UPSTREAM_URL" .');
  const ALARM = { ok: false, log: expect.stringContaining("has shrunk from 30 files") };

  test("fails on every run, until the loss is accepted", async () => {
    const made = await synced(copying, numbered(30));
    const manager = managerOf(made);
    replace(made.source, numbered(10));
    expect(await made.sync()).toMatchObject(ALARM);
    expect(await made.sync()).toMatchObject(ALARM);
    expect(await manager.published()).toMatchObject({ after: { files: 10 }, prevented: false });
    await manager.accept();
    expect((await made.sync()).ok).toBe(true);
    expect(await manager.published()).toBeUndefined();
  });

  test("in a container fails, until the files are back", async () => {
    const source = folderWith(numbered(30));
    const made = await synced(
      { ...script(`rsync -r --delete ${source}/ .`), image: "sync:1" },
      {},
      { source },
    );
    replace(source, numbered(10));
    expect(await made.sync()).toMatchObject(ALARM);
    replace(source, numbered(30, "new/"));
    expect((await made.sync()).ok).toBe(true);
  });

  test("and is killed is found out by the next run", async () => {
    const made = await synced(script("if [ -d pool ]; then rm -r pool; kill -9 $PPID; fi"), {});
    replace(made.tree, numbered(30));
    await made.sync();
    expect(await made.sync()).toMatchObject(ALARM);
  });

  test("in S3 fails", async () => {
    // The stand-in for aws prints this file, here as the sizes of the objects on each page.
    const made = worker({ ...script("echo 7 >../../secret"), store: "s3" });
    writeFileSync(join(made.root, "secret"), `${Array(15).fill(7).join("\t")}\n`.repeat(2));
    expect(await made.sync()).toMatchObject(ALARM);
    expect(made.read("aws.calls")).toContain("list-objects-v2 --bucket packages --prefix a/");
  });
});
