import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { mirrorz } from "../../../src/mirror/status";
import { installed } from "../../helpers/hosts";
import { download, python, recorded, serve } from "./programs";
import { roles } from "./support";

const config = installed(roles.manager());
const TARGET = "s3://packages/static/tunasync.json";
const aws = '#!/bin/bash\necho "$@" >arguments\ncp "${@: -2:1}" published\n';

async function run(url, assignment) {
  const folder = download({ ...config, aws, "assignment.json": JSON.stringify(assignment) });
  const result = await python(folder, "lib/status.py", url, "assignment.json", TARGET);
  const read = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : null);
  return { ...result, published: JSON.parse(read("published")), arguments: read("arguments") };
}

async function publish(jobs, mirrors) {
  const { url } = await serve((route) => [200, route === "GET /jobs" ? jobs : recorded("workers-empty")]);
  return run(url, { w1: mirrors });
}

describe("the public status", () => {
  const rows = recorded("jobs-paused-disabled-nameless");
  const row = (name) => rows.find((each) => each.name === name);

  test("is the stage's rows of /jobs, sorted, as JSON that is cached briefly", async () => {
    const result = await publish(rows, ["tiny", "slow", "hookfail", "not-started"]);
    expect(result).toMatchObject({ status: 0, stderr: "" });
    expect(result.published).toEqual([
      row("hookfail"),
      { ...row("slow"), upstream: "http://127.0.0.1/" },
      row("tiny"),
    ]);
    expect(result.arguments).toMatch(/--content-type application\/json --cache-control public, max-age=30 /);
    expect(result.arguments).toContain(TARGET);
  });

  test("shows a mirror that moved once, as last active", async () => {
    const old = { ...row("tiny"), last_started_ts: 1, last_ended_ts: 2, last_update_ts: 2 };
    expect((await publish([old, row("tiny"), old], ["tiny"])).published).toEqual([row("tiny")]);
  });

  test("holds no credentials, and of a URL only the host, as mirrorz.json does", async () => {
    const cases = [
      ["rsync://u:secret@example.org:873/a/", "rsync://example.org:873/a/"],
      ["https://secret@example.org/a/", "https://example.org/"],
      ["https://u:se@cret@[::1]:8/a/", "https://[::1]:8/"],
      ["https://example.org/a/?token=secret#secret", "https://example.org/"],
      ["https://example.org/a;key=secret", "https://example.org/"],
      ["https://example.org/@scope/a/", "https://example.org/"],
      ["https://example.org/t/secret/conda/", "https://example.org/"],
      ["HTTP://example.org:81/secret", "HTTP://example.org:81/"],
      ["git+https://example.org/secret/a.git", "git+https://example.org/"],
      ["https://example.org\\secret/", ""],
      ["secret@example.org::a/", "example.org::a/"],
      ["u:secret@example.org:/srv/a/", "example.org:/srv/a/"],
      ["https://u:sec/ret@example.org/", ""],
      ["https://u:123/secret@example.org/", ""],
      ["https://sec/ret@example.org/", ""],
      ["https://u:sec?ret@example.org/", ""],
      ["u:sec/ret@example.org::a/", ""],
      ["--password secret", ""],
    ];
    const jobs = cases.map(([upstream], index) => ({ ...row("tiny"), name: `m${index + 10}`, upstream }));
    const { published } = await publish(
      jobs,
      jobs.map(({ name }) => name),
    );
    expect(published.map(({ upstream }) => upstream)).toEqual(cases.map(([, shown]) => shown));

    const urls = cases.filter(([upstream]) => /^(git\+)?https?:/i.test(upstream));
    const mirrors = urls.map(([upstream]) => ({ name: "a", upstream }));
    const federated = mirrorz({ name: "site", url: "https://site.example" }, mirrors, undefined).mirrors;
    expect(federated.map(({ upstream }) => upstream)).toEqual(urls.map(([, shown]) => shown));
  });

  test("holds no error text, which may quote an upstream", async () => {
    const { published } = await publish(
      [{ ...row("tiny"), error_msg: "https://example.org/secret/" }],
      ["tiny"],
    );
    expect(published).toEqual([row("tiny")]);
  });

  test("is empty before the first sync", async () => {
    expect((await publish(recorded("jobs-empty"), ["tiny"])).published).toEqual([]);
  });

  test.each([
    ["Redis is down", [500, recorded("jobs-redis-down")]],
    ["a 200 holds an error", [200, recorded("jobs-redis-down")]],
    ["the manager is down", undefined],
  ])("is left alone when %s", async (_, answer) => {
    const manager = await serve(() => answer);
    if (!answer) manager.close();
    const result = await run(manager.url, { w1: ["tiny"] });
    expect(result).toMatchObject({ status: 1, published: null });
    expect(result.stderr).toContain("published no status");
  });
});

describe("clearing", () => {
  const [sample] = recorded("worker-jobs-mixed");

  /** A model of the manager's tables: worker -> mirror -> status. */
  function manager(workers, { flushes = true } = {}) {
    const orNull = (list) => (list.length > 0 ? list : null);
    return serve((route, body) => {
      const [method, , id] = route.split(/ ?\//);
      if (route === "GET /jobs") return [200, []];
      if (route === "GET /workers") return [200, orNull(Object.keys(workers).map((each) => ({ id: each })))];
      if (method === "GET") {
        const rows = Object.entries(workers[id]).map(([name, status]) => ({ ...sample, name, status }));
        return [200, orNull(rows)];
      }
      if (method === "POST") workers[id][body.name] = body.status;
      else if (route !== "DELETE /jobs/disabled") Reflect.deleteProperty(workers, id);
      else if (flushes) {
        for (const [worker, jobs] of Object.entries(workers)) {
          const kept = Object.entries(jobs).filter(([name, status]) => name && status !== "disabled");
          workers[worker] = Object.fromEntries(kept);
        }
      }
      return [200, {}];
    });
  }

  test("drops removed and moved mirrors and departed workers, and keeps what an operator disabled", async () => {
    const workers = {
      w1: { kept: "success", off: "disabled", removed: "syncing", moved: "failed", "": "paused" },
      w2: { moved: "success" },
      w3: { kept: "success" },
      idle: {},
    };
    const result = await run((await manager(workers)).url, { w1: ["kept", "off"], w2: ["moved"], idle: [] });
    expect(result.stderr).toBe("");
    expect(workers).toEqual({ w1: { kept: "success", off: "disabled" }, w2: { moved: "success" }, idle: {} });
  });

  test("keeps a departed worker until its rows are really gone, and still publishes", async () => {
    const workers = { w3: { old: "success" } };
    const result = await run((await manager(workers, { flushes: false })).url, { w1: [] });
    expect(result).toMatchObject({ published: [], stderr: expect.stringContaining("still listed") });
    expect(workers).toHaveProperty("w3");
  });
});
