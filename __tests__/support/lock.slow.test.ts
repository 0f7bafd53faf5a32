import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { withLock, tryLock } from "../../src/support/lock";
import { packagePath } from "../../src/support/package";
import { status } from "../../src/operations/status";
import { withSynthesized } from "../../src/operations/project";
import { folderWith } from "../helpers/folders";
import { start, until } from "../helpers/run";

afterEach(() => jest.restoreAllMocks());

/** What `take` does at once, it does as a process of another machine. */
function on(machine: string, take) {
  const name = jest.spyOn(os, "hostname").mockReturnValue(machine);
  try {
    return take();
  } finally {
    name.mockRestore();
  }
}

function crowd(folder: string) {
  const seen = { inside: 0, most: 0, turns: 0 };
  const enter = () =>
    withLock(folder, async () => {
      seen.most = Math.max(seen.most, ++seen.inside);
      await sleep(20);
      seen.inside--;
      seen.turns++;
    });
  return { seen, enter };
}

test("callers take turns, and leave nothing behind even when their work fails", async () => {
  const folder = folderWith();
  const { seen, enter } = crowd(folder);
  await expect(withLock(folder, () => Promise.reject(new Error("no")))).rejects.toThrow("no");
  await Promise.all([enter(), enter(), on("other", enter)]);
  expect([seen, fs.readdirSync(folder)]).toEqual([{ inside: 0, most: 1, turns: 3 }, []]);
});

test("of two that find an abandoned lock together, one waits", async () => {
  const folder = folderWith();
  const { seen, enter } = crowd(folder);
  const abandoned = new AbortController();
  const dead = on("gone", () => withLock(folder, () => once(abandoned.signal, "abort")));
  for (const name of fs.readdirSync(folder)) fs.utimesSync(join(folder, name), 1, 1);

  // The second comes just after the first has judged the lock abandoned, and before it has removed it.
  let second;
  const { rmSync } = fs;
  jest.spyOn(fs, "rmSync").mockImplementationOnce((...args) => {
    second = on("other", enter);
    rmSync(...args);
  });
  await enter();
  await second;
  abandoned.abort();
  await dead;
  expect(seen).toEqual({ inside: 0, most: 1, turns: 2 });
});

test("a holder on this machine keeps the lock through long synchronous work, and loses it when it dies", async () => {
  const folder = folderWith();
  const script = `require(process.argv[1]).tryLock(process.argv[2]);
    fs.writeSync(1, "held");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600_000);`;
  const command = [
    process.execPath,
    "--import",
    "tsx",
    "-e",
    script,
    packagePath("src/support/lock.ts"),
    folder,
  ];
  const { child, seen, done } = start(command);
  try {
    await until(() => seen.stdout, "the holder", 60);
    const file = join(folder, fs.readdirSync(folder)[0]);
    fs.utimesSync(file, 1, 1);
    expect(tryLock(folder)).toEqual({ holder: `${child.pid} on ${os.hostname()}` });
    fs.utimesSync(file, new Date(), new Date());
  } finally {
    child.kill("SIGKILL");
    await done;
  }
  tryLock(folder).release();
  expect(fs.readdirSync(folder)).toEqual([]);
});

test("a dead holder's lock is not kept by a process that got its id", () => {
  const folder = folderWith();
  const { release } = tryLock(folder);
  const [own] = fs.readdirSync(folder);
  const file = join(folder, own.replace(`-${process.pid}@`, `-${process.ppid}@`));
  fs.writeFileSync(file, "an earlier birth");
  fs.utimesSync(file, 1, 1);
  release();
  tryLock(folder).release();
  expect(fs.readdirSync(folder)).toEqual([]);
});

test("a container with this host name and this process id is still another holder", () => {
  const folder = folderWith();
  jest.spyOn(fs, "readlinkSync").mockReturnValueOnce("pid:[1]");
  const { release } = tryLock(folder);
  expect(fs.readdirSync(folder)).toEqual([expect.stringMatching(/@1$/)]);
  expect(tryLock(folder)).toHaveProperty("holder");
  release();
});

test("a long wait says once whom it is for", async () => {
  const folder = folderWith();
  const said = jest.spyOn(console, "error").mockImplementation();
  const { release } = tryLock(folder);
  const waiting = withLock(folder, () => sleep(0));
  jest.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
  await sleep(250);
  release();
  await waiting;
  expect(said.mock.calls).toEqual([[expect.stringContaining(`waiting for process ${process.pid} on `)]]);
});

describe("an app's output folder", () => {
  const project = () => {
    const app = 'echo {} > "$CDKTF_OUTDIR/manifest.json"';
    const cwd = folderWith({ "cdktf.json": JSON.stringify({ app }) });
    return { kind: "app", cwd, output: join(cwd, "cdktf.out") } as const;
  };

  test("is copied without its lock, and left without it", async () => {
    const app = project();
    const listed = await withSynthesized(app, undefined, async (copy) =>
      [copy, app.output].map((folder) => fs.readdirSync(folder)),
    );
    expect(listed).toEqual([["manifest.json"], ["manifest.json"]]);
  });

  test("is waited for only until the command is interrupted", async () => {
    const app = project();
    const waiting = withLock(app.output, () => status({ cwd: app.cwd, signal: AbortSignal.timeout(10) }));
    await expect(waiting).rejects.toThrow("interrupted");
  });
});

test("waiting can be interrupted", async () => {
  const folder = folderWith();
  const waiting = withLock(folder, () => withLock(folder, () => sleep(0), AbortSignal.timeout(10)));
  await expect(waiting).rejects.toThrow("interrupted");
});
