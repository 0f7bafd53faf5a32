import { pathToFileURL } from "node:url";
import { GROUPS } from "../../src/sandbox/toolchain/groups";
import { copyOfWorkTree, emptyProject, startsAProject } from "../helpers/install";
import { succeed } from "../helpers/run";

const project = emptyProject();
const { sh, json } = project;

let url: string, commit: string;
startsAProject(project, async () => {
  const cwd = await copyOfWorkTree();
  const git = (...args: string[]) =>
    succeed(["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", ...args], { cwd });
  await git("init");
  await git("add", "--all");
  await git("commit", "--no-gpg-sign", "--message=The work tree");
  commit = (await git("rev-parse", "HEAD")).trim();
  url = `git+${pathToFileURL(cwd).href}`;
  return url;
});

test("a project in a new folder depends on the same commit", async () => {
  await sh("npx mirrorform init second");
  expect(json("second/package.json").dependencies.mirrorform).toBe(`${url}#${commit}`);
});

test("with OpenTofu, bootstrap and cdktf deploy build a stage whose next plan is empty", async () => {
  const job = `
    export TERRAFORM_BINARY_NAME=tofu
    mirrorform bootstrap --stage dev --yes
    cdktf deploy 'dev-*' --auto-approve
    mirrorform plan --stage dev --detailed-exitcode
    tofu -chdir=cdktf.out/stacks/dev-delivery state pull > delivery.json`;
  await sh('npx mirrorform sandbox -- sh -ec "$JOB"', { JOB: job });

  const state = json("delivery.json");
  expect([`opentofu=${state.terraform_version}`]).toEqual(GROUPS.opentofu.packages);
  expect(state.outputs.url.value).toMatch(/^https:\/\/\w+\.cloudfront\.net$/);
});
