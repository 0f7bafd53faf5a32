import { installed } from "../../helpers/hosts";
import { download, python, recorded, serve } from "./programs";
import { roles } from "./support";

const config = installed(roles.manager());
const ROWS = recorded("worker-jobs-mixed");
const SCRIPT = `
import json, sys, start_job, manager_api
start_job.CONFIRM_SECONDS, start_job.POLL_SECONDS = 0.2, 0.01
url, mirror, force = sys.argv[1:]
assignment = {"w0": [], "w1": ["tiny", "new"]}
print(json.dumps(start_job.start(manager_api.Manager(url), assignment, mirror, force=force == "true")))
`;
const BEGUN = { status: "syncing", last_started: "2026-12-25T03:00:00.1Z" };

/** `before` and `after` change the row of `tiny` on either side of the command. */
async function start({ mirror = "tiny", force = false, before, after, answers, dead }) {
  let commanded = false;
  const manager = await serve((route) => {
    commanded ||= route === "POST /cmd";
    const usual = { "GET /workers": [200, "workers"], "POST /cmd": [200, "cmd-start"], ...answers }[route];
    if (usual) return [usual[0], recorded(usual[1])];
    const tiny = { ...ROWS.find(({ name }) => name === "tiny"), ...before, ...(commanded && after) };
    return [200, [...ROWS.filter(({ name }) => name !== "tiny"), tiny]];
  });
  if (dead) manager.close();
  const { stdout, stderr } = await python(download(config), "-c", SCRIPT, manager.url, mirror, String(force));
  expect(stderr).toBe("");
  return { ...JSON.parse(stdout), commands: manager.requests.flatMap(({ body }) => body ?? []) };
}

test("a sync has started once the job's row says so", async () => {
  expect(await start({ after: BEGUN })).toEqual({
    outcome: "started",
    commands: [{ cmd: "start", mirror_id: "tiny", worker_id: "w1", options: { force: false } }],
  });
});

test("a sync that fails at once says so", async () => {
  const result = await start({ after: { ...BEGUN, status: "failed" } });
  expect(result).toMatchObject({ outcome: "started", reason: expect.stringContaining("failed") });
});

test("a running sync is left alone, even by force", async () => {
  expect(await start({ before: BEGUN, force: true })).toMatchObject({
    outcome: "running",
    commands: [{ cmd: "start", options: { force: false } }],
  });
});

test("force resumes a paused job", async () => {
  expect(await start({ before: { status: "paused" }, after: BEGUN, force: true })).toMatchObject({
    outcome: "started",
    commands: [{ options: { force: true } }],
  });
});

const workerDown = { "POST /cmd": [500, "cmd-worker-down"] };

test.each([
  ["the stage lacks the mirror", { mirror: "nope" }, "no such mirror", 0],
  [
    "the worker lacks it",
    { mirror: "new", answers: { "POST /cmd": [200, "cmd-unknown-mirror"] } },
    "no sync began",
    1,
  ],
  ["the 200 changes nothing", {}, "no sync began", 1],
  ["the job is paused", { before: { status: "paused" } }, "paused", 0],
  ["the job is disabled", { before: { status: "disabled" } }, "disabled", 0],
  ["the worker is down", { answers: workerDown }, "cannot reach w1", 1],
  ["the worker died while syncing", { before: BEGUN, answers: workerDown }, "cannot reach w1", 1],
  [
    "the worker is not registered",
    { answers: { "GET /workers": [200, "workers-empty"] } },
    "not registered",
    0,
  ],
  ["Redis is down", { answers: { "GET /workers": [500, "workers-redis-down"] } }, "database", 0],
  ["Redis goes down meanwhile", { answers: { "POST /cmd": [400, "cmd-redis-down"] } }, "database", 1],
  ["the manager is down", { dead: true }, "does not answer", 0],
])("a request is refused when %s", async (_, situation, reason, commands) => {
  const result = await start(situation);
  expect(result).toMatchObject({ outcome: "refused", reason: expect.stringContaining(reason) });
  expect(result.commands).toHaveLength(commands);
});
