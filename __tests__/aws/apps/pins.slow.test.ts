import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { folderWith } from "../../helpers/folders";
import { mirrorform } from "../../helpers/run";
import { synth } from "../../helpers/stacks";
import { mistakesIn, siteWith } from "./support";

test("a git module stays at its pinned commit until it is updated, and needs no network once cached", async () => {
  process.env.MIRRORFORM_CACHE = folderWith();
  const repo = folderWith({ "web/main.tf": "" });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.org", ...args], {
      cwd: repo,
      stdio: "pipe",
    });
  const release = (text) => {
    writeFileSync(join(repo, "web/main.tf"), text);
    git("add", ".");
    git("commit", "-m", "release");
    return git("rev-parse", "HEAD").toString().trim();
  };
  git("init", "-b", "main");
  const first = release('variable "size" { default = 1 }');
  const source = `git::file://${repo}//web`;
  const file = siteWith(`  web: { source: "${source}?ref=main" }`);
  const pin = (...flags) => mirrorform(["pin", "--site", file, "--app", "web", ...flags]);
  const called = async () => (await synth(file))["dev-web"].json.module.web.source;

  expect(await pin()).toMatchObject({ status: 0, stdout: expect.stringContaining(first) });
  const second = release('variable "size" { type = number }');
  await pin();
  expect(await called()).toBe(`${source}?ref=${first}`);
  expect((await pin("--update")).stdout).toMatch(new RegExp(`${second}.*\\n +! .*size`));

  rmSync(repo, { recursive: true });
  expect(await mistakesIn(file)).toEqual([expect.stringContaining('needs the input "size"')]);

  writeFileSync(file, readFileSync(file, "utf8").replace(/"git::.*"/, "./web"));
  await pin();
  expect(JSON.parse(readFileSync(join(dirname(file), "mirrorform.lock.json"), "utf8")).modules).toEqual({});
});
