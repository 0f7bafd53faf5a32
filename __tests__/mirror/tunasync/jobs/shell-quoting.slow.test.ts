import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { stringify } from "smol-toml";
import { commandLine } from "../../../../src/mirror/tunasync/jobs/shell-quoting";
import { awkwardText, SEED } from "../../hosts/support";

test("any word survives TOML and splitting, as read by independent parsers", () => {
  const words = fc.sample(awkwardText, { seed: SEED, numRuns: 500 }).filter(Boolean);
  const input = stringify({ command: commandLine(words) });
  const script =
    "import json, shlex, sys, tomllib; print(json.dumps(shlex.split(tomllib.load(sys.stdin.buffer)['command'])))";
  expect(JSON.parse(execFileSync("python", ["-c", script], { input }))).toEqual(words);
});
