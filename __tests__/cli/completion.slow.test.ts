import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { writeLauncher } from "../../src/support/programs";
import { folderWith } from "../helpers/folders";
import { CLI, mirrorform, succeed } from "../helpers/run";

const cwd = folderWith({
  "site.yaml": [
    "\uFEFFextends: ./base.yaml",
    "mirrors: [debian, epel]",
    "apps: { cache: { source: ./nowhere } }",
    'stages: { dev: , prod: , "p$(touch ran)": , "p\\nq": }',
  ].join("\r\n"),
  "base.yaml": "mirrors: [debian-security]\n",
  "my sites/other.yaml": "stages: { test: }\n",
});
const bin = folderWith();
writeLauncher(join(bin, "mirrorform"), [process.execPath, CLI]);

/** What bash is offered for this line, then the `compopt` call that tells it whether to list files. */
async function tab(line: string) {
  const script = `
    eval "$(mirrorform completion bash)"
    compopt() { echo "$*"; }
    COMP_LINE="$1 after the cursor" COMP_POINT=\${#1}
    _mirrorform mirrorform
    for word in "\${COMPREPLY[@]}"; do echo "$word"; done`;
  const env = { ...process.env, PATH: bin + delimiter + process.env.PATH };
  const [options, ...words] = (await succeed(["bash", "-c", script, "bash", line], { cwd, env }))
    .trim()
    .split("\n");
  return { options, words };
}

test.each([
  ["mirrorform d", ["doctor", "destroy", "drift"]],
  ["mirrorform hcl ", ["export", "bind", "help"]],
  ["mirrorform help pl", ["plan"]],
  ["mirrorform doctor ", ["--site", "--stage", "--json", "--help"]],
  ["mirrorform plan --format ", ["text", "markdown", "html", "json"]],
  ["mirrorform completion ", ["bash", "zsh", "fish"]],
  ["mirrorform plan --stage=p", ["prod"]],
  ["mirrorform plan --stage dev --app ", ["cache"]],
  ["mirrorform sync --stage dev debian", ["debian-security", "debian"]],
  ["mirrorform init --mirrors debian,alp", ["debian,alpine"]],
  ["mirrorform plan --site 'my sites/other.yaml' --stage ", ["test"]],
  ["mirrorform plan --site missing.yaml --stage ", []],
  ["mirrorform sandbox -- mirrorform apply --stage d", ["dev"]],
])("Tab after `%s` offers %j", async (line, words) => {
  const offered = await tab(line);
  expect([offered.options, offered.words.sort()]).toEqual(["+o default", words.toSorted()]);
});

test("the shell lists files for a file, and folders for a folder", async () => {
  expect(await tab("mirrorform check --site ")).toEqual({ options: "", words: [] });
  expect(await tab("mirrorform hcl export ")).toEqual({ options: "+o default -o dirnames", words: [] });
});

test("nothing in the site file or on the line is run", async () => {
  expect((await tab("mirrorform plan --stage ")).words).toEqual(["dev", "prod"]);
  await tab('mirrorform plan --site "$(touch ran)" --stage `touch ran`');
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});

test("every command in the help is offered", async () => {
  const { stdout } = await mirrorform(["--help"]);
  const listed = [...stdout.matchAll(/^ {2}([a-z][a-z-]*) /gm)].map(([, name]) => name);
  expect(listed).toContain("apply");
  expect((await tab("mirrorform ")).words.sort()).toEqual(listed.sort());
});
