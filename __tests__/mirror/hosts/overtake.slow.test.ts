import { installed } from "../../helpers/hosts";
import { download, python, recorded, serve } from "./programs";
import { mirror, roles, stage } from "./support";

const HOUR = 3600;
const NEVER = -62135596800;
const ago = (seconds) => Math.floor(Date.now() / 1000) - seconds;
const running = (seconds) => ({ status: "syncing", last_started_ts: ago(seconds), next_schedule_ts: NEVER });
const due = (seconds = 60) => ({ status: "success", next_schedule_ts: ago(seconds) });

/** The jobs that are started on a worker with two slots. Each job is its interval in hours, and its row. */
async function started(jobs) {
  const entries = Object.entries(jobs);
  const mirrors = entries.map(([name, [hours]]) => mirror(name, { every: hours * HOUR }));
  const [usual] = recorded("jobs-mixed");
  const rows = entries.flatMap(([name, [, row]]) => (row ? { ...usual, name, ...row } : []));
  const manager = await serve((route) => [200, route === "GET /jobs" ? rows : recorded("cmd-start")]);
  const folder = download(installed(roles.manager(stage({ mirrors, concurrent: 2 }))));
  expect(await python(folder, "lib/overtake.py", manager.url, "assignment.json")).toMatchObject({
    status: 0,
  });
  const commands = manager.requests.flatMap(({ body }) => body ?? []);
  for (const command of commands) expect(command).toMatchObject({ cmd: "start", options: { force: true } });
  return commands.map(({ mirror_id }) => mirror_id);
}

const slow = { big: [12, running(5 * HOUR)], huge: [12, running(5 * HOUR)] };
const overdue = (count) =>
  Object.fromEntries([...Array(count).keys()].map((n) => [`old${n}`, [1, running(2 * HOUR)]]));

test.each([
  ["a frequent job passes slow ones", { ...slow, a: [1, due()] }, ["a"]],
  ["so does one that has never run", { ...slow, a: [1] }, ["a"]],
  [
    "one of each interval at a time, the longest waiting first",
    { ...slow, a: [1, due()], b: [1, due(99)] },
    ["b"],
  ],
  ["a job waits behind one as frequent", { ...slow, a: [12, due()] }, []],
  ["but not for longer than a whole turn", { ...overdue(2), a: [1, due()] }, ["a"]],
  ["stuck jobs can't pile up without end", { ...overdue(4), a: [1, due()] }, []],
  ["a free slot is tunasync's to fill", { big: slow.big, a: [1, due()] }, []],
  ["a job that isn't due is left", { ...slow, a: [1, due(-600)] }, []],
  ["so is one between two attempts", { ...slow, a: [1, { status: "failed", next_schedule_ts: NEVER }] }, []],
  ["a paused job stays paused", { ...slow, a: [1, { ...due(), status: "paused" }] }, []],
])("%s", async (_, jobs, expected) => {
  expect(await started(jobs)).toEqual(expected);
});
