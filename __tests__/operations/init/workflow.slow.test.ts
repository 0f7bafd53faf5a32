import { writeFileSync } from "node:fs";
import { filesIn } from "../../helpers/folders";
import { run, succeed } from "../../helpers/run";
import { CHINA, generate, HERE } from "./support";

const GIT_INIT = ["init", "--initial-branch=main"];

const actionlint = ({ root, file }) => run(["actionlint", "-oneline", file], { cwd: root });

test.each([
  ["one stage", { only: HERE }, {}],
  ["three stages, one in China", { dev: HERE, prod: HERE, "cn-prod": CHINA }, {}],
  ["stages named like keywords", { true: HERE, on: HERE, do: HERE, done: HERE }, {}],
  ["the longest names", { ["s".repeat(40)]: HERE }, { name: "n".repeat(40) }],
  ["a project in a subfolder", { dev: HERE, prod: HERE }, { folder: "our infra/mirror" }],
])("for %s, the workflow passes actionlint and the roles are formatted HCL", async (_, stages, options) => {
  const generated = await generate(stages, { ...options, git: [GIT_INIT] });
  expect(await actionlint(generated)).toMatchObject({ status: 0, stdout: "" });
  await succeed(["terraform", "fmt", "-check", "-diff", "-recursive"], { cwd: generated.root });
});

test.each([
  [
    "pull-request text in a shell",
    "run: npm ci",
    'run: echo "${{ github.event.pull_request.title }}"',
    "untrusted",
  ],
  ["a shell mistake", 'mkdir "$RUNNER_TEMP/report"', "mkdir $RUNNER_TEMP/report", "SC2086"],
  ["a job that doesn't exist", "needs: plan-dev", "needs: plan-deb", "plan-deb"],
])("actionlint would catch %s", async (_, good, bad, complaint) => {
  const generated = await generate({ dev: HERE }, { git: [GIT_INIT] });
  writeFileSync(
    generated.file,
    generated.text.replace(good, () => bad),
  );
  expect(await actionlint(generated)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(complaint),
  });
});

test("the branch and the name come from the repository", async () => {
  const git = [
    GIT_INIT,
    ["remote", "add", "origin", "git@github.com:example/mirror.git"],
    ["symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk"],
  ];
  const { root, workflow } = await generate({ dev: HERE }, { git, folder: "infra" });
  expect(workflow.on.push).toEqual({
    branches: ["trunk"],
    paths: ["infra/**", ".github/workflows/mirrorform-example.yml"],
  });
  expect(filesIn(root)["infra/ci/123456789012/main.tf"]).toMatch(
    /"example\/mirror"[^]*default_branch += "trunk"/,
  );
});
