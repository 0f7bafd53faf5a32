import { CloudWatchClient } from "@aws-sdk/client-cloudwatch";
import { SNSClient } from "@aws-sdk/client-sns";
import { probe } from "../../../src/mirror/probe";
import { assess } from "../../../src/aws/handlers/watch/assess";
import { putMetrics } from "../../../src/aws/handlers/watch/report";
import { tell } from "../../../src/aws/handlers/watch/tell";
import { visitDue } from "../../../src/aws/handlers/watch/visit";
import { parseStatus } from "../../../src/mirror/status";

jest.mock("../../../src/mirror/probe");

const HOUR = 3600;
const NOW = 1_800_000_000;
const mirror = (name: string) => ({ name, every: HOUR, kind: ["apt"], releases: [], probe: true });

test.each([
  ["waiting for a slot", [], 23, 25, "missing"],
  ["in its first sync", [{ name: "a", status: "syncing" }], 167, 169, "stale"],
  ["whose first sync failed", [{ name: "a", status: "failed", last_ended_ts: NOW }], 3, 5, "stale"],
])("a new mirror %s is late only after a grace", (_, rows, inTime, tooLate, late) => {
  const after = (hours: number) =>
    assess(mirror("a"), { firstSeen: NOW }, parseStatus(rows), NOW + hours * HOUR).notes.late;
  expect([after(inTime), after(tooLate)]).toEqual([undefined, late]);
});

test("a loss of data is told once with the command that accepts it, and holds the alarm until it ends", async () => {
  const messages = jest.spyOn(SNSClient.prototype, "send").mockResolvedValue({});
  const metrics = jest.spyOn(CloudWatchClient.prototype, "send").mockResolvedValue({});
  const settings = { site: { name: "site" }, stage: "prod" };
  const row = { name: "a", status: "failed", last_update_ts: NOW };
  const loss = { before: { files: 20148, bytes: 5e9 }, after: { files: 148, bytes: 2500 }, prevented: true };
  const notes = { firstSeen: NOW };
  for (const status of [[{ ...row, data_loss: loss }], [{ ...row, data_loss: loss }], undefined, [row]]) {
    const subjects = [assess(mirror("a"), notes, parseStatus(status), NOW)];
    await tell("topic", settings, subjects);
    await putMetrics(settings, subjects, 0);
  }
  expect(messages.mock.calls.map(([{ input }]) => input.Message)).toEqual([
    "a was not synced: it would shrink from 20,148 files (5 GB) to 148 files (2.5 kB). It is served as it was. If that is right, run: mirrorform sync a --stage prod --allow-data-loss",
    expect.stringContaining("a has synced again"),
  ]);
  const broken = ([{ input }]) =>
    input.MetricData.find(({ MetricName }) => MetricName === "BrokenMirrors").Value;
  expect(metrics.mock.calls.map(broken)).toEqual([1, 1, 1, 0]);
});

describe("540 mirrors", () => {
  const names = Array.from({ length: 540 }, (_, index) => `m${index}`);
  const rows = parseStatus(names.map((name) => ({ name, status: "success", last_update_ts: NOW })));
  const subjects = () => names.map((name) => assess(mirror(name), { firstSeen: NOW }, rows, NOW));
  const round = { url: "http://127.0.0.1", now: NOW, most: 41 };
  beforeEach(() => probe.mockReset());

  test("take turns, a few at once", async () => {
    let [open, most] = [0, 0];
    probe.mockImplementation(async () => {
      most = Math.max(most, ++open);
      await new Promise(setImmediate);
      open--;
      return { verdict: "unknown" };
    });
    const all = subjects();
    for (let run = 0; run < 14; run++) {
      await visitDue(all, { ...round, now: NOW + run * 300, deadline: Date.now() + 240_000 });
      expect(probe).toHaveBeenCalledTimes(41 * (run + 1));
    }
    expect(probe.mock.calls.slice(0, 540).map(([{ name }]) => name)).toEqual(names);
    expect(most).toBe(8);
  });

  test("start no probe that might outlast the run", async () => {
    await visitDue(subjects(), { ...round, deadline: Date.now() + 60_000 });
    expect(probe).not.toHaveBeenCalled();
  });
});
