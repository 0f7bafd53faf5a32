// The requests that the manager's host passes on to a worker, through the file system that they share.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../../src/support/package";
import { filesIn } from "../../helpers/folders";
import { installed } from "../../helpers/hosts";
import { download, python, recorded, serve } from "./programs";
import { mirror, roles, stage } from "./support";

jest.setTimeout(60_000);

const aws = readFileSync(packagePath("__tests__/helpers/boot/stand-ins/aws.py"), "utf8").replace(
  '"/lab"',
  '"."',
);
const deployed = stage({ mirrors: [mirror("debian"), mirror("new", { renamedFrom: "former" })] });
const PATHS = { records: "tools/guard", pending: "tools/pending", prune: "tools/prune" };
const HELD = { "tools/guard/debian/held.json": '{"version":1,"since":1700000000}' };

async function hosts(files = {}, { status = "success", cmd = [200, recorded("cmd-start")] } = {}) {
  const folder = download({
    ...installed(roles.worker(deployed)),
    ...installed(roles.manager(deployed)),
    "paths.json": JSON.stringify(PATHS),
    aws,
    ...files,
  });
  for (const box of ["requests", "results"]) mkdirSync(join(folder, "s3/config", box), { recursive: true });
  const commands = () => manager.requests.flatMap(({ body }) => body ?? []);
  const manager = await serve((route) => {
    if (route === "POST /cmd") return cmd;
    if (route === "GET /workers") return [200, [{ id: "worker-1" }]];
    return [200, [{ name: "debian", status, last_started: commands().length }]];
  });
  const write = (name, text) => writeFileSync(join(folder, name), text);
  const read = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : null);
  const run = async (...words) =>
    expect(await python(folder, ...words)).toMatchObject({ status: 0, stderr: "" });
  return {
    folder,
    read,
    write,
    run,
    url: manager.url,
    verbs: () => commands().map(({ cmd, options }) => (options.force ? `forced ${cmd}` : cmd)),
    /** One run of the timer, and then the answer to the request, if there is one. */
    async ask(request?, id = "id") {
      if (request) write(`s3/config/requests/${id}.json`, JSON.stringify(request));
      await run("lib/sync_requests.py", manager.url, "assignment.json", "config");
      return JSON.parse(read(`s3/config/results/${id}.json`));
    },
    age() {
      const file = "tools/pending/id.json";
      write(file, JSON.stringify({ ...JSON.parse(read(file)), written: 1 }));
    },
    finishRollback(result) {
      write("tools/guard/debian/rollback.json", JSON.stringify({ version: 1, id: "id", ...result }));
      rmSync(join(folder, "tools/guard/debian/rollback"));
    },
  };
}

describe("a rollback", () => {
  test("restarts the job past the queue, is answered once the job has, and pauses it", async () => {
    const stale = '{"version":1,"id":"earlier","outcome":"rolled-back"}';
    const { ask, read, verbs, finishRollback } = await hosts({ "tools/guard/debian/rollback.json": stale });
    expect(await ask({ rollback: "debian" })).toBeNull();
    expect(await ask({ rollback: "debian" }, "again")).toMatchObject({
      reason: "another rollback is under way",
    });
    expect([read("tools/guard/debian/rollback"), verbs()]).toEqual(["id", ["restart", "forced start"]]);

    finishRollback({ outcome: "rolled-back", replacedAt: 5 });
    expect(await ask()).toEqual({ mirror: "debian", outcome: "rolled-back", replacedAt: 5 });
    expect([read("tools/pending/id.json"), verbs().slice(2)]).toEqual([null, ["stop"]]);
  });

  test.each([
    ["success", []],
    ["disabled", ["disable"]],
  ])("that is refused leaves the job as it was: %s", async (status, after) => {
    const { ask, verbs, finishRollback } = await hosts({}, { status });
    await ask({ rollback: "debian" });
    finishRollback({ outcome: "refused", reason: "there is no earlier state" });
    expect(await ask()).toMatchObject({ outcome: "refused", reason: "there is no earlier state" });
    expect(verbs().slice(2)).toEqual(after);
  });

  test("that no job takes is withdrawn, and can't surprise a later sync", async () => {
    const untaken = await hosts();
    await untaken.ask({ rollback: "debian" });
    untaken.age();
    const down = await hosts({}, { cmd: [500, recorded("cmd-worker-down")] });
    expect(await untaken.ask()).toMatchObject({ outcome: "refused" });
    expect(await down.ask({ rollback: "debian" })).toMatchObject({
      reason: "the manager cannot reach worker-1",
    });
    expect(await down.ask({ rollback: "../debian" })).toMatchObject({
      reason: expect.stringContaining("no such"),
    });
    for (const { folder } of [untaken, down]) expect(filesIn(join(folder, "tools"))).toEqual({});
  });
});

describe("a held mirror", () => {
  test("shows in the status, and not even force syncs it, until it is resumed", async () => {
    const { ask, read, run, url, verbs, folder } = await hosts(HELD, { status: "paused" });
    mkdirSync(join(folder, "s3/packages"));
    await run("lib/status.py", url, "assignment.json", "s3://packages/status");
    expect(JSON.parse(read("s3/packages/status"))).toMatchObject([
      { name: "debian", held_since: 1700000000 },
    ]);
    expect(await ask({ mirror: "debian", force: true })).toMatchObject({ outcome: "held" });
    expect(await ask({ mirror: "debian", resume: true })).toEqual({ mirror: "debian", outcome: "started" });
    expect([read("tools/guard/debian/held.json"), verbs()]).toEqual([null, ["forced start"]]);
  });

  test("stays held if its job can't be started", async () => {
    const { ask, read } = await hosts(HELD, { status: "paused", cmd: [500, recorded("cmd-worker-down")] });
    expect((await ask({ mirror: "debian", resume: true })).reason).toContain("still held");
    expect(JSON.parse(read("tools/guard/debian/held.json")).since).toBe(1700000000);
  });
});

describe("pruning", () => {
  const synced = (name) => ({
    [`mirrors/${name}/pool/a`]: "12345",
    [`mirrors/.mirrorform/state/${name}/list`]: "123",
    [`tools/guard/${name}/baseline.json`]: "{}",
    [`tools/locks/trees/${name}`]: "",
  });
  const kept = { ...synced("debian"), ...synced("former"), "mirrors/seeded/a": "" };
  const work = ["bin/prune.py", "mirrors", "tools"];
  const stored = (folder) =>
    Object.keys(filesIn(folder))
      .filter((name) => /^(mirrors|tools)\//.test(name))
      .sort();

  test("lists and deletes only what was a mirror's, and is neither deployed nor about to be taken over", async () => {
    const { ask, run, folder } = await hosts({ ...kept, ...synced("gone") });
    expect(await ask({ prune: [] })).toBeNull();
    await run(...work);
    expect((await ask()).trees).toEqual([{ mirror: "gone", files: 2, bytes: 8, atLeast: false }]);

    await ask({ prune: ["gone", "debian", "former", "seeded", ".."] });
    await run(...work);
    expect(Object.keys((await ask()).refused)).toEqual(["debian", "former", "seeded", ".."]);
    expect(stored(folder)).toEqual([...Object.keys(kept), "tools/locks/trees/gone"].sort());
  });

  test("is never carried out after the manager's host has given up on it", async () => {
    const { ask, run, age, read } = await hosts(synced("gone"));
    await ask({ prune: ["gone"] });
    age();
    expect(await ask()).toEqual({ outcome: "refused", reason: "worker-1 did not answer" });
    await run(...work);
    expect(read("mirrors/gone/pool/a")).toBe("12345");
  });
});
