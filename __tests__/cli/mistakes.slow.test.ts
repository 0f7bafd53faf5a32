import { folderWith } from "../helpers/folders";
import { mirrorform } from "../helpers/run";

test.each([
  ["diff", "Use mirrorform plan."],
  ["help diff", "Use mirrorform plan."],
  ["help plna", "Did you mean plan?"],
  ["plna --help", "Did you mean plan?"],
  ["--stage dev plan", "--stage belongs to a command. Put the command first."],
  ["plan dev", "Run mirrorform plan --help"],
  ["hcl export cdktf.out", "Usage: mirrorform hcl export <dir> --out <dir>"],
  ["plan", "start one with mirrorform init"],
  ["show", "start one with mirrorform init"],
])("`mirrorform %s` in an empty folder says where to go on", async (line, hint) => {
  const { status, stderr } = await mirrorform(line.split(" "), { cwd: folderWith() });
  expect([status, stderr]).toEqual([1, expect.stringContaining(hint)]);
});
