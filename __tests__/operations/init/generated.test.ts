import { join } from "node:path";
import { LIMITS } from "../../../src/mirror/site/limits";
import { originOfPackage } from "../../../src/operations/init/origin";
import { filesIn, folderWith } from "../../helpers/folders";
import { CHINA, generate, HERE } from "./support";

test.each([
  ["git+https://git.example.org/m.git#v1", "git+https://git.example.org/m.git#v1"],
  ["git+https://me:token@git.example.org/m.git#v1", "git+https://git.example.org/m.git#v1"],
  ["git+ssh://git@git.example.org/m.git#v1", "git+ssh://git@git.example.org/m.git#v1"],
  ["file:m.tgz", "file:HOST/m.tgz"],
  ["file:new/vendor/m.tgz", "file:vendor/m.tgz"],
  [undefined, "file:HOST/node_modules/mirrorform"],
])("a copy installed from %s makes a project depend on %s", (resolved, expected) => {
  const record = JSON.stringify({ packages: { "node_modules/mirrorform": { resolved } } });
  const host = folderWith({ "node_modules/.package-lock.json": record });
  const origin = originOfPackage(join(host, "new"), join(host, "node_modules/mirrorform"));
  expect(origin).toBe(expected.replace("HOST", host));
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
