import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  AutoScalingClient,
  DescribeAutoScalingGroupsCommand,
  UpdateAutoScalingGroupCommand,
} from "@aws-sdk/client-auto-scaling";
import { IAMClient, ListRolesCommand } from "@aws-sdk/client-iam";
import { CreateBucketCommand, GetObjectCommand } from "@aws-sdk/client-s3";
import { startPreview, stageToPreview } from "../../src/operations/preview/preview";
import { startSandbox } from "../../src/sandbox/sandbox";
import { loadSite } from "../../src/mirror/site/load";
import { BOT, pullRequest, runWorkflow, startApi } from "../operations/init/github";
import { linkDependencies } from "../operations/init/support";
import { clients } from "../helpers/aws";
import { filesIn, folderWith } from "../helpers/folders";
import { frontDoor } from "../helpers/front-door";
import { CLI, succeed } from "../helpers/run";

// One test plans a whole stage twice and then deploys it, which a busy machine can't do in the usual time.
jest.setTimeout(2_700_000);

// The workflow that init writes, for a project in a subfolder. Each test goes on from the one before.
const repository = folderWith();
const project = join(repository, "infra");
const states = folderWith();
const SECRET = "correct-horse-battery";
const role = (name: string) => `arn:aws:iam::123456789012:role/example-${name}`;

/** A whole mirror takes minutes to deploy, so only the stages named are one. The others hold a note and a secret. */
function commit(mirrors: string[], note: string) {
  writeFileSync(
    join(project, "main.ts"),
    `import { LocalBackend, TerraformStack } from "cdktf";
    import { addStage, loadSite, reportErrors, synthesize } from "mirrorform";

    reportErrors(() => synthesize((app) => {
      for (const stage of loadSite("site.yaml").stages) {
        if (${JSON.stringify(mirrors)}.includes(stage.name)) {
          addStage(app, stage);
          continue;
        }
        const stack = new TerraformStack(app, stage.name + "-notes");
        new LocalBackend(stack, { path: ${JSON.stringify(states)} + "/" + stage.name + ".tfstate" });
        stack.addOverride("variable.secret", { type: "string", sensitive: true });
        stack.addOverride("resource.terraform_data.secret.triggers_replace", "\${var.secret}");
        stack.addOverride("resource.terraform_data.note.input", process.env.NOTE ?? ${JSON.stringify(note)});
      }
    }));`,
  );
}

let sandbox, api, preview;
beforeAll(async () => {
  await succeed(["git", "init", "--initial-branch=main", repository]);
  await succeed([
    process.execPath,
    CLI,
    "init",
    project,
    "--name",
    "example",
    "--mirrors",
    "alpine",
    "--workflow",
  ]);
  // A full mirror that has never synced passes the check, where one on demand would need its upstream.
  const site = join(project, "site.yaml");
  writeFileSync(site, readFileSync(site, "utf8").replace("{ method: on-demand }", ""));
  const stage = stageToPreview(loadSite(site));
  [sandbox, api, preview] = await Promise.all([
    startSandbox(),
    startApi(),
    startPreview(stage, { root: folderWith() }),
  ]);
});
afterAll(() => Promise.all([sandbox, api, preview].map((each) => each?.stop())));

/** The preview stands in for CloudFront, which the emulator only records. */
const trigger = (event, approve?) =>
  runWorkflow(repository, "mirrorform-example.yml", event, {
    api,
    aws: { ...sandbox.env, TF_VAR_secret: SECRET, MIRRORFORM_URL: preview.url },
    approve,
  });
const merge = (approve?) => trigger({ event_name: "push" }, approve);
const failed = (job: string, why: string) => expect.stringMatching(new RegExp(`^${job} failed: [^]*${why}`));

test("the Terraform that init writes makes the roles that the workflow names", async () => {
  const copy = folderWith(filesIn(project));
  linkDependencies(copy);
  const options = { cwd: join(copy, "ci/123456789012"), env: sandbox.env };
  await succeed(["terraform", "init"], options);
  const variables = ["-var=repository=example/mirror", "-var=repository_ids={owner=1,repository=2}"];
  await succeed(["terraform", "apply", "-auto-approve", ...variables], options);

  const { Roles } = await new IAMClient(clients(sandbox).config).send(new ListRolesCommand({}));
  const trust = Object.fromEntries(
    Roles.map((each) => [each.Arn, decodeURIComponent(each.AssumeRolePolicyDocument)]),
  );
  for (const stage of ["dev", "prod"]) {
    expect(trust[role(`${stage}-plan`)]).toContain("repo:example@1/mirror@2:ref:refs/heads/main");
    expect(trust[role(`${stage}-apply`)]).toContain(`repo:example@1/mirror@2:environment:${stage}`);
  }
});

describe("with small stages", () => {
  beforeAll(() => commit([], "first $(touch hacked) `id`"));

  test("a fork's pull request is checked, with no credentials and no comment", async () => {
    const { outline, roles, artifacts } = await trigger(pullRequest("aaa", "stranger/mirror"));
    expect(outline).toEqual(["check"]);
    expect(roles).toEqual([]);
    expect(Object.keys(artifacts)).toEqual(["hcl"]);
    expect(api.comments).toEqual([]);
  });

  test("a pull request gets one comment for all stages, and artifacts with no secret", async () => {
    api.comments.push(
      { id: 1, user: { login: BOT }, body: "Another workflow's comment" },
      { id: 2, user: { login: "stranger" }, body: "<!-- mirrorform example -->\nA forgery" },
    );
    const { outline, roles, artifacts } = await trigger(pullRequest("bbb"));
    expect(outline).toEqual(["check", "plan dev", "plan prod", "comment"]);
    expect(roles).toEqual([role("dev-plan"), role("prod-plan")]);
    expect(api.comments).toHaveLength(3);
    expect(api.comments[2].body).toMatch(/`dev`[^]*first \$\(touch hacked\) `id`[^]*`prod`[^]*For bbb/);
    expect(Object.keys(filesIn(artifacts["report-prod"]))).toEqual(["prod.html", "prod.md", "prod.txt"]);
    expect(JSON.stringify([Object.values(artifacts).map(filesIn), api.comments])).not.toContain(SECRET);
  });

  test("a commit that can't be planned leaves no earlier plan in the comment", async () => {
    writeFileSync(join(project, "main.ts"), "process.exit(1);");
    await trigger(pullRequest("broken"));
    expect(api.comments[2].body).toMatch(
      /`dev` could not be planned[^]*`prod` could not be planned[^]*For broken/,
    );
  });

  test("a new commit updates the pull request's own comment in place", async () => {
    commit([], "second");
    const others = structuredClone(api.comments.slice(0, 2));
    const { outline, artifacts } = await trigger(pullRequest("ccc"));
    expect(outline).toEqual(["check", "plan dev", "plan prod", "comment"]);
    expect(api.comments).toEqual([...others, expect.objectContaining({ id: 1002 })]);
    expect(api.comments[2].body).toMatch(/`dev`[^]*second[^]*`prod`[^]*second[^]*For ccc/);
    expect(Object.values(filesIn(artifacts.hcl)).join()).toContain('resource "terraform_data" "note"');
  });

  test("a broken site stops the release before production is planned", async () => {
    const { outline } = await runWorkflow(
      repository,
      "mirrorform-example.yml",
      { event_name: "push" },
      {
        api,
        aws: { ...sandbox.env, TF_VAR_secret: SECRET, MIRRORFORM_URL: `${preview.url}/nothing-here` },
      },
    );
    expect(outline).toEqual([
      "plan-dev",
      failed("apply-dev", "Finished applying dev[^]*dev at .* has failed"),
    ]);
  });

  test("production is not released while its environment has no reviewers", async () => {
    const { outline, roles } = await merge();
    expect(outline).toEqual([
      "plan-dev",
      "apply-dev",
      "plan-prod",
      failed("apply-prod", "no required reviewers"),
    ]);
    expect(roles).not.toContain(role("prod-apply"));
  });

  test("a plan that changed while it waited for approval is not applied", async () => {
    api.reviewed.add("prod");
    const { outline, jobs } = await merge(async (stage) => (stage === "prod" ? { NOTE: "unapproved" } : {}));
    expect(outline.at(-1)).toEqual(failed("apply-prod", "unapproved[^]*nothing was applied"));
    expect(jobs["apply-prod"].log).not.toContain("Finished applying");
  });
});

describe("when AWS stops taking the job's credentials during an apply", () => {
  const expired = join(folderWith(), "expired");
  const renew = () => rmSync(expired, { force: true });
  let door;
  beforeAll(async () => {
    door = await frontDoor(sandbox, () => existsSync(expired));
    await clients(sandbox).s3.send(new CreateBucketCommand({ Bucket: "expiring" }));
  });
  afterAll(() => door?.stop());

  /** Releases one resource in dev, whose making ends the credentials. */
  async function release(name: string, onCredentials?) {
    writeFileSync(
      join(project, "main.ts"),
      `import { App, S3Backend, TerraformStack } from "cdktf";
      const app = new App();
      const stack = new TerraformStack(app, "dev-expiring");
      new S3Backend(stack, { bucket: "expiring", key: "state", region: "us-east-1" });
      stack.addOverride("terraform.backend.s3.use_lockfile", true);
      stack.addOverride("resource.terraform_data.${name}", {
        input: "${SECRET}-${name}",
        provisioner: [{ "local-exec": { command: "touch ${expired}" } }],
      });
      app.synth();`,
    );
    const options = { api, aws: door.env, onCredentials };
    const ended = await runWorkflow(repository, "mirrorform-example.yml", { event_name: "push" }, options);
    renew();
    expect(ended.outline).toEqual(["plan-dev", failed("apply-dev", "")]);
    return ended.artifacts["rescued-state-dev-1"];
  }

  async function stored() {
    const { Body } = await clients(sandbox).s3.send(
      new GetObjectCommand({ Bucket: "expiring", Key: "state" }),
    );
    return Body.transformToString();
  }

  test("the job stores the state with new ones", async () => {
    expect(await release("first", renew)).toBeUndefined();
    expect(await stored()).toContain(`${SECRET}-first`);
  });

  test("if those fail too, the state leaves the runner encrypted, and can be pushed from a checkout", async () => {
    const artifact = await release("second");
    expect(JSON.stringify(filesIn(artifact))).not.toContain(SECRET);
    const cwd = folderWith(filesIn(project));
    linkDependencies(cwd);
    const files = readdirSync(artifact).map((name) => join(artifact, name));
    await succeed([process.execPath, CLI, "push-state", "--stage=dev", "--yes", ...files], {
      cwd,
      env: sandbox.env,
    });
    expect(await stored()).toContain(`${SECRET}-second`);
  });
});

describe("with a whole mirror in dev", () => {
  beforeAll(() => {
    commit(["dev"], "third");
    api.reviewed.add("prod");
  });

  test("a merge applies and checks dev, shows production's plan, and applies that", async () => {
    const { outline, jobs, roles, artifacts } = await merge();
    expect(outline).toEqual(["plan-dev", "apply-dev", "plan-prod", "apply-prod"]);
    expect(roles).toEqual(["dev-plan", "dev-apply", "prod-plan", "prod-apply"].map(role));
    expect(jobs["apply-dev"].log).toMatch(/dev-delivery +applied[^]*dev at .* has passed/);
    // A first deploy has the longest report, and half of a comment is its share.
    expect(filesIn(artifacts["report-dev"])["dev.md"].length).toBeLessThanOrEqual(32_000);
    expect(jobs["plan-prod"].summary).toMatch(/input += "third"/);
    expect(jobs["apply-prod"].log).toMatch(/prod-notes +applied/);
    expect(jobs["apply-prod"].log).not.toContain(SECRET);
  });

  test("the nightly run fails for the stage that has drifted, and only for that one", async () => {
    const autoScaling = new AutoScalingClient(clients(sandbox).config);
    const { AutoScalingGroups } = await autoScaling.send(new DescribeAutoScalingGroupsCommand({}));
    const [{ AutoScalingGroupName, MaxSize }] = AutoScalingGroups;
    await autoScaling.send(new UpdateAutoScalingGroupCommand({ AutoScalingGroupName, MaxSize: MaxSize + 7 }));
    const { outline, jobs, roles } = await trigger({ event_name: "schedule" });
    expect(outline).toEqual([failed("drift dev", ""), "drift prod"]);
    expect(jobs["drift dev"].log).toMatch(new RegExp(`max_size.*${MaxSize + 7}`));
    expect(roles).toEqual([role("dev-plan"), role("prod-plan")]);
  });
});
