import { readFileSync } from "node:fs";
import fc from "fast-check";
import { freshness, mirrorz } from "../../../src/mirror/status";
import { parseTunasyncStatus } from "../../../src/mirror/tunasync/status";
import { fixture } from "../../helpers/folders";

const HOUR = 3600;
const NOW = 1_800_000_000;
const recorded = (name: string) =>
  parseTunasyncStatus(readFileSync(fixture("tunasync-api", `${name}.json`), "utf8"));
const site = { name: "shop", url: "https://mirror.example.org/", contact: "ops@example.org" };

/** An hourly mirror. The times are hours ago. */
function stateOf(status: string, success: number, started: number, ended: number) {
  const row = {
    name: "a",
    status,
    last_update_ts: NOW - success * HOUR,
    last_started_ts: NOW - started * HOUR,
    last_ended_ts: NOW - ended * HOUR,
  };
  return freshness({ name: "a", every: HOUR }, parseTunasyncStatus([row]), NOW).state;
}

test.each([
  ["on schedule", "success", 1, 2, 1, "fresh"],
  ["at the limit", "success", 4, 5, 4, "fresh"],
  ["whose worker died after a success", "success", 4.1, 5, 4.1, "stale"],
  ["that failed once", "failed", 2, 1, 1, "failed"],
  ["that keeps failing", "failed", 9, 1, 1, "stale"],
  ["retrying after days of failure", "syncing", 72, 0, 1, "stale"],
  ["in a long sync", "syncing", 20, 19, 20, "syncing"],
  ["whose worker died in a sync", "syncing", 29, 28, 29, "stale"],
  ["whose sync began late", "syncing", 20, 1, 20, "stale"],
  ["stopped long ago", "paused", 900, 901, 900, "paused"],
  ["with a success in the future", "success", -5, -4, -5, "fresh"],
])("a mirror %s", (_, status, success, started, ended, state) => {
  expect(stateOf(status, success, started, ended)).toBe(state);
});

test("the manager's recorded answers are read, and year 1 means never", () => {
  const of = (name: string, answer = "jobs-mixed") =>
    freshness({ name, every: HOUR }, recorded(answer), 1798166854);
  expect(of("tiny")).toMatchObject({ state: "fresh", age: 100, nextRun: 1798170354, size: "9.00K" });
  expect(of("slow")).toEqual({ state: "never", running: true, limit: expect.any(Number) });
  expect(of("hookfail")).toMatchObject({ state: "never", running: false });
  expect(of("constructor").state).toBe("missing");
  expect(of("tiny", "jobs-empty").state).toBe("missing");
  expect(of("tiny", "jobs-redis-down").state).toBe("unavailable");
  expect(recorded("jobs-paused-disabled-nameless").has("")).toBe(false);
});

test("of a mirror that two workers list, the latest row counts", () => {
  const rows = [NOW - 9, NOW, NOW - 5].map((time) => ({ name: "a", last_update_ts: time }));
  expect(parseTunasyncStatus(rows).get("a").lastSuccess).toBe(NOW);
});

test("mirrorz.json has MirrorZ's tokens, and no credentials", () => {
  const mirrors = ["tiny", "slow", "hookfail", "absent"].map((name) => ({
    name,
    upstream: "https://user:p@ss@example.org/a/?token=1",
  }));
  const images = { tiny: [{ name: "a.iso", path: "/tiny/a.iso" }] };
  const document = mirrorz(site, mirrors, recorded("jobs-mixed"), images);
  expect(document.site).toEqual({ url: "https://mirror.example.org", abbr: "shop", email: site.contact });
  expect(document.mirrors.map(({ status }) => status)).toEqual([
    "S1798166754X1798170354",
    "Y1798166739",
    "F1798166744X1798170344",
    "U",
  ]);
  expect(document.mirrors[0]).toMatchObject({ url: "/tiny", upstream: "https://example.org/" });
  expect(document.info).toEqual([
    { distro: "tiny", category: "os", urls: [{ name: "a.iso", url: "/tiny/a.iso" }] },
  ]);
});

test("whatever a row holds, its tokens fit the grammar and its age is a count of seconds", () => {
  const time = fc.oneof(fc.double(), fc.integer(), fc.jsonValue());
  const row = fc.record({
    name: fc.constant("a"),
    status: fc.oneof(
      fc.constantFrom("success", "syncing", "pre-syncing", "failed", "paused"),
      fc.jsonValue(),
    ),
    last_update_ts: time,
    last_started_ts: time,
    last_ended_ts: time,
    next_schedule_ts: time,
  });
  const holds = fc.property(row, fc.jsonValue(), (given, noise) => {
    const rows = parseTunasyncStatus([given, noise]);
    expect(mirrorz(site, [{ name: "a" }], rows).mirrors[0].status).toMatch(/^[SDYFPU]\d*(O\d+)?(X\d+)?$/);
    expect(String(freshness({ name: "a", every: HOUR }, rows, NOW).age ?? 0)).toMatch(/^\d+$/);
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});
