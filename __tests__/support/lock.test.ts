import fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { takeLock, withLock } from "../../src/support/lock";
import { folderWith } from "../helpers/folders";

afterEach(() => jest.restoreAllMocks());

/** Leaves what another process does when it takes the lock. */
function lockAsAnother(folder: string, renewedAt = new Date()) {
  const lock = join(folder, ".mirrorform-lock");
  fs.mkdirSync(lock, { recursive: true });
  fs.utimesSync(lock, renewedAt, renewedAt);
  fs.writeFileSync(`${lock}-holder`, "7 on other");
}

test("callers take turns, and leave nothing behind even when their work fails", async () => {
  const folder = folderWith();
  const seen = { inside: 0, most: 0, turns: 0 };
  const enter = () =>
    withLock(folder, async () => {
      seen.most = Math.max(seen.most, ++seen.inside);
      await sleep(20);
      seen.inside--;
      seen.turns++;
    });
  await expect(withLock(folder, () => Promise.reject(new Error("no")))).rejects.toThrow("no");
  await Promise.all([enter(), enter(), enter()]);
  expect([seen, fs.readdirSync(folder)]).toEqual([{ inside: 0, most: 1, turns: 3 }, []]);
});

test("a holder that renews its lock is named", async () => {
  const folder = folderWith();
  lockAsAnother(folder, new Date(Date.now() - 1000));
  const renewing = setInterval(() => lockAsAnother(folder), 100);
  expect(await takeLock(folder).finally(() => clearInterval(renewing))).toEqual({ holder: "7 on other" });
});

test("a killed holder's lock is taken 10 s after it was last renewed", async () => {
  const folder = folderWith();
  const renewedAt = Date.now() - 9800;
  lockAsAnother(folder, new Date(renewedAt));
  (await takeLock(folder)).release();
  expect(Date.now() - renewedAt).toBeGreaterThanOrEqual(10_000);
  expect(fs.readdirSync(folder)).toEqual([]);
});

test("work that lost its lock fails, and leaves the lock to the new holder", async () => {
  const folder = folderWith();
  await expect(withLock(folder, async () => lockAsAnother(folder))).rejects.toMatchObject({ code: "locked" });
  expect(fs.readdirSync(folder)).toEqual([".mirrorform-lock", ".mirrorform-lock-holder"]);
});

test("a long wait says once whom it is for, and a process never takes a lock from itself", async () => {
  const folder = folderWith();
  const said = jest.spyOn(console, "error").mockImplementation();
  const { release } = await takeLock(folder);
  const waiting = withLock(folder, () => sleep(0));
  jest.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
  await sleep(250);
  release();
  await waiting;
  expect(said.mock.calls).toEqual([
    [expect.stringContaining(`Waiting for process ${process.pid} on ${hostname()}`)],
  ]);
});

test("waiting can be interrupted", async () => {
  const folder = folderWith();
  lockAsAnother(folder);
  const waiting = withLock(folder, () => sleep(0), AbortSignal.timeout(10));
  await expect(waiting).rejects.toMatchObject({ code: "interrupted" });
});
