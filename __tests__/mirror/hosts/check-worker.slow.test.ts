import fc from "fast-check";
import { stringify } from "smol-toml";
import { installed } from "../../helpers/hosts";
import { download, python } from "./programs";
import { awkwardText, roles, SEED, stage } from "./support";

const config = installed(roles.worker(stage({ mirrors: [] })));
const base = config["worker.conf"];
const job = { name: "a", upstream: "rsync://rsync.example.org/a/" };
const withJob = (overrides) => `${base}\n${stringify({ mirrors: [{ ...job, ...overrides }] })}`;
const check = (text) =>
  python(download({ ...config, "worker.conf": text }), "lib/check_worker.py", "worker.conf");

test.each([
  ["no mirrors", base],
  ["the stage's mirrors", roles.worker().config["worker.conf"]],
  [
    "lists and a memory limit",
    withJob({ success_exit_codes: [23, 24], rsync_options: [], memory_limit: "1G" }),
  ],
  ["patterns that only Go reads", withJob({ size_pattern: "a(?i)\\pL\\Q(\\E(?<n>[[:digit:].]+[KM]?)\\z" })],
])("a configuration with %s passes", async (_, text) => {
  expect(await check(text)).toMatchObject({ status: 0, stderr: "" });
});

test.each([
  ["upstream must end in a slash", withJob({ upstream: "rsync://rsync.example.org/a" })],
  ["provider is unknown", withJob({ provider: "ftp" })],
  ["open quote", withJob({ provider: "command", command: "sync 'a" })],
  ["stage1_profile", withJob({ provider: "two-stage-rsync" })],
  ["needs rsync_override", withJob({ rsync_override_only: true })],
  ["interval must be of type int", withJob({ interval: "60" })],
  ["env must be of type dict of str", withJob({ env: { A: 1 } })],
  ["memory_limit", withJob({ memory_limit: "plenty" })],
  ["log_dir", withJob({ log_dir: "/logs/{{.Name" })],
  ["fail_on_match", withJob({ fail_on_match: "a(?!b)" })],
  ["size_pattern", withJob({ size_pattern: "size: \\d+" })],
  ["name is repeated", `${base}\n${stringify({ mirrors: [job, job] })}`],
  ["concurrent must be set", base.replace(/^concurrent.*/m, "")],
  ["repeats a key", `${withJob({})}\nname = "b"`],
  ["neither a new table nor a key", `${base}\n[global]`],
  ["neither a new table nor a key", `${base}\nkey = "open`],
])("a configuration is refused with: %s", async (reason, text) => {
  expect(await check(text)).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) });
});

test("hosts read any text as a full TOML parser does", async () => {
  const texts = fc.sample(awkwardText, { seed: SEED, numRuns: 500 });
  const mirrors = texts.map((text) => ({
    command: text,
    rsync_options: [text, text],
    env: { [text]: text },
  }));
  const script =
    "import flat_toml, json, pathlib; print(json.dumps(flat_toml.read(pathlib.Path('a')).mirrors))";
  const { stdout } = await python(download({ ...config, a: stringify({ mirrors }) }), "-c", script);
  expect(JSON.parse(stdout)).toEqual(mirrors);
});
