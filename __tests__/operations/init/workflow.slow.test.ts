import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { initProject } from "../../../src/operations/init";
import { LIMITS } from "../../../src/mirror/site/limits";
import { filesIn, folderWith } from "../../helpers/folders";
import { run, succeed } from "../../helpers/run";

const HERE = { account: "123456789012", region: "us-east-1" };
const CHINA = {
  account: "210987654321",
  region: "cn-north-1",
  domain: { name: "m.example.cn", zone: "example.cn", iamCertificateId: "ASCAEXAMPLEEXAMPLE123" },
};

async function generate(stages, { name = "example", folder = ".", git = [] } = {}) {
  const root = folderWith({
    [join(folder, "site.yaml")]: JSON.stringify({ name, mirrors: ["alpine"], stages }),
  });
  for (const args of [["init", "--initial-branch=main"], ...git])
    await succeed(["git", ...args], { cwd: root });
  await initProject(join(root, folder), { answers: {}, workflow: true });
  const file = join(root, `.github/workflows/mirrorform-${name}.yml`);
  const text = readFileSync(file, "utf8");
  return { root, file, text, workflow: parse(text, { maxAliasCount: -1 }) };
}
const actionlint = ({ root, file }) => run(["actionlint", "-oneline", file], { cwd: root });

test.each([
  ["one stage", { only: HERE }, {}],
  ["three stages, one in China", { dev: HERE, prod: HERE, "cn-prod": CHINA }, {}],
  ["stages named like keywords", { true: HERE, on: HERE, do: HERE, done: HERE }, {}],
  ["the longest names", { ["s".repeat(40)]: HERE }, { name: "n".repeat(40) }],
  ["a project in a subfolder", { dev: HERE, prod: HERE }, { folder: "our infra/mirror" }],
])("for %s, the workflow passes actionlint and the roles are formatted HCL", async (_, stages, options) => {
  const generated = await generate(stages, options);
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
  const generated = await generate({ dev: HERE });
  writeFileSync(
    generated.file,
    generated.text.replace(good, () => bad),
  );
  expect(await actionlint(generated)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(complaint),
  });
});

test("no expression reaches a shell, and the one job that writes to GitHub runs nothing of the project's", async () => {
  const { on, permissions, jobs } = (await generate({ dev: HERE, prod: HERE })).workflow;
  expect(Object.keys(on)).toEqual(["pull_request", "push", "schedule"]);
  expect(permissions).toEqual({});
  for (const [id, job] of Object.entries(jobs)) {
    expect(job.steps.map((step) => step.run).join()).not.toContain("${{");
    const writes = Object.keys(job.permissions).filter((scope) => job.permissions[scope] === "write");
    expect(writes).toEqual({ check: [], comment: ["pull-requests"] }[id] ?? ["id-token"]);
    // A job's environment decides which role trusts it.
    expect(job.environment).toBe(/^apply-(.*)/.exec(id)?.[1]);
  }
  expect(JSON.stringify(jobs.comment.steps)).not.toMatch(/checkout|npm|npx/);
});

test.each([
  ["prod dev test", "dev test prod!"],
  ["dev live", "dev live!"],
  ["prod-eu pre-prod prod-us", "pre-prod prod-eu! prod-us!"],
])("the stages %s are released as %s, where ! needs approval", async (names, expected) => {
  const { jobs } = (await generate(Object.fromEntries(names.split(" ").map((name) => [name, HERE]))))
    .workflow;
  const applies = Object.values(jobs).filter(({ environment }) => environment);
  const marked = applies.map(({ env }) => env.STAGE + (env.NEEDS_APPROVAL === "true" ? "!" : ""));
  expect(marked.join(" ")).toBe(expected);
  for (const [index, { needs }] of applies.entries())
    expect(jobs[needs].needs).toBe(index === 0 ? undefined : `apply-${applies[index - 1].environment}`);
});

test("the reports of as many stages as a site may have fit one comment", async () => {
  const names = Array.from({ length: LIMITS.stages }, (_, index) => `s${index}`);
  const { text } = await generate(Object.fromEntries(names.map((name) => [name, HERE])));
  const share = Number(/--max-characters (\d+)/.exec(text)[1]);
  // The least that plan accepts.
  expect(share).toBeGreaterThanOrEqual(1000);
  expect(share * names.length).toBeLessThan(65_000);
});

test("a stage in China gets that partition's role and audience", async () => {
  const { jobs } = (await generate({ cn: CHINA })).workflow;
  expect(jobs["apply-cn"].env).toMatchObject({
    AUDIENCE: "sts.amazonaws.com.cn",
    ROLE: "${{ vars.MIRRORFORM_EXAMPLE_CN_APPLY_ROLE || 'arn:aws-cn:iam::210987654321:role/example-cn-apply' }}",
  });
});

test("long names are cut to fit IAM, stay apart, and agree with the roles that are made", async () => {
  const stages = ["a", "b"].map((end) => "s".repeat(39) + end);
  const { root, workflow } = await generate(Object.fromEntries(stages.map((name) => [name, HERE])), {
    name: "n".repeat(40),
  });
  const roles = stages.map((name) => /role\/(.*)'/.exec(workflow.jobs[`apply-${name}`].env.ROLE)[1]);
  expect(roles.map(({ length }) => length)).toEqual([64, 64]);
  expect(roles[0]).not.toBe(roles[1]);
  for (const role of roles)
    expect(filesIn(root)["ci/123456789012/main.tf"]).toContain(`"${role.replace(/-apply$/, "")}"`);
});

test("the branch and the name come from the repository", async () => {
  const git = [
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
