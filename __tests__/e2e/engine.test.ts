import { cpSync, existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CreateTableCommand } from "@aws-sdk/client-dynamodb";
import { CreateBucketCommand } from "@aws-sdk/client-s3";
import { sha256 } from "../../src/support/hash";
import { packagePath } from "../../src/support/package";
import { hasChanges } from "../../src/toolkit/plan/model";
import { apply, bootstrap, destroy, plan } from "../../src/toolkit/engine";
import { runApp } from "../../src/toolkit/engine/app";
import { locks, unlock } from "../../src/toolkit/engine/inspect";
import { selectTarget } from "../../src/toolkit/engine/target";
import { sandboxIsolation } from "../../src/sandbox/folder";
import { startSandbox } from "../../src/sandbox/sandbox";
import { approve, appWith, certaintiesOf, from, resultsOf, running } from "../toolkit/engine/support";
import { clients } from "../helpers/aws";
import { fixture, folderWith } from "../helpers/folders";
import { until } from "../helpers/run";

const UNKNOWN = { $unknown: true };
const outside = { ...process.env };
const useEnvironment = (env) => {
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, env);
};
const inputOf = (planned, stack) =>
  planned.stacks.find(({ name }) => name === stack).resources[0].after.input;

describe("with local state", () => {
  beforeEach(() => useEnvironment({ ...outside, MIRRORFORM_CACHE: folderWith() }));

  const chain = (size) => ({
    base: {
      resources: { it: { input: size } },
      outputs: { size, id: "${terraform_data.it.id}" },
    },
    sized: { needs: ["base"], resources: { it: { input: from("base", "size") } } },
    named: { needs: ["base"], resources: { it: { input: from("base", "id") } } },
  });

  test.each(["terraform", "tofu"])(
    "%s plans, applies and destroys an unrelated CDKTF app",
    async (program) => {
      process.env.TERRAFORM_BINARY_NAME = program;
      const cwd = folderWith();
      cpSync(fixture("apps/shop"), cwd, { recursive: true });
      symlinkSync(packagePath("node_modules"), join(cwd, "node_modules"));
      await runApp({ cwd, outdir: "cdktf.out" });
      const target = selectTarget(join(cwd, "cdktf.out"));
      const events = [];
      const onEvent = (event) => events.push(event);

      const out = join(cwd, "saved");
      const planned = await plan(target, { out, onEvent });
      expect(planned.stacks.map(({ reason }) => reason)).toEqual([
        undefined,
        "It reads values that database will change.",
      ]);
      expect(inputOf(planned, "web")).toMatchObject({
        server: UNKNOWN,
        login: { $sensitive: true },
        page: "Open all day",
      });
      expect(resultsOf(await apply(target, { approve, plan: out, onEvent }))).toEqual({
        database: "applied",
        web: "applied",
      });
      expect(JSON.stringify(events)).not.toContain("opensesame");
      expect(events).toContainEqual(
        expect.objectContaining({ type: "resource-ended", address: "terraform_data.site" }),
      );
      const state = JSON.parse(readFileSync(join(cwd, "cdktf.out/stacks/web/web.tfstate"), "utf8"));
      expect(state.outputs.title.value).toBe("WELCOME");

      const again = await plan(target);
      expect(again.stacks.filter(hasChanges)).toEqual([]);
      expect(JSON.stringify(again)).not.toContain("opensesame");
      expect((await destroy(target, { approve })).stacks).toEqual([
        { stack: "web", result: "applied" },
        { stack: "database", result: "applied" },
      ]);
      expect(resultsOf(await destroy(target, { approve }))).toEqual({
        database: "unchanged",
        web: "unchanged",
      });
    },
  );

  test("values flow downstream with their types, and unknown only where they are", async () => {
    const app = appWith({
      up: {
        resources: { it: {} },
        outputs: {
          zones: '${toset(["a", "b"])}',
          mixed: { id: "${terraform_data.it.id}", list: ['$${x} "%%{y}"\n', "${terraform_data.it.id}"] },
          token: { value: "top-secret-token", sensitive: true },
        },
      },
      down: {
        needs: ["up"],
        resources: {
          it: { for_each: from("up", "zones"), input: [from("up", "mixed"), from("up", "token")] },
        },
      },
    });
    const { plan: planned, succeeded } = await apply(app.target(), { approve });
    expect(inputOf(planned, "down")).toEqual([
      { id: UNKNOWN, list: ['${x} "%{y}"\n', UNKNOWN] },
      { $sensitive: true },
    ]);
    expect(planned.stacks[1].resources).toHaveLength(2);
    expect(succeeded).toBe(true);
  });

  test("only a stack that reads a changing output is a preview", async () => {
    const app = appWith(chain("small"));
    await apply(app.target(), { approve });
    app.edit(chain("large"));
    const planned = await plan(app.target());
    expect(certaintiesOf(planned)).toEqual({ base: "exact", sized: "preview", named: "exact" });
    expect(inputOf(planned, "sized")).toBe("large");
  });

  test("a blocked stack blocks its dependants, and waits for a second apply", async () => {
    const app = appWith({
      up: { resources: { it: {} }, outputs: { id: "${terraform_data.it.id}" } },
      keyed: {
        needs: ["up"],
        resources: { it: { for_each: { [from("up", "id")]: 1 } } },
        outputs: { done: true },
      },
      last: { needs: ["keyed"], resources: { it: {} } },
    });
    const first = await apply(app.target(), { approve });
    expect(certaintiesOf(first.plan)).toEqual({ up: "exact", keyed: "blocked", last: "blocked" });
    expect([first.succeeded, resultsOf(first)]).toEqual([
      false,
      { up: "applied", keyed: "skipped", last: "skipped" },
    ]);
    expect((await apply(app.target(), { approve })).succeeded).toBe(true);
  });

  test("a faulty stack, a finding or a no refuses the whole run", async () => {
    const app = appWith({ good: { resources: { it: {} } } });
    await expect(apply(app.target(), { approve: async () => false })).rejects.toThrow("Not approved");
    const finding = {
      rule: "r",
      level: "error",
      stack: "good",
      address: "terraform_data.it",
      message: "is bad.",
    };
    await expect(apply({ ...app.target(), validate: async () => [finding] }, { approve })).rejects.toThrow(
      "is bad.",
    );
    app.edit({ bad: { resources: { it: { input: "${var.missing}" } } } });
    await expect(apply(app.target(), { approve })).rejects.toThrow("bad can't be planned");
    expect(app.deployed("good")).toEqual([]);
  });

  test("after a failure dependants are skipped and running applies finish", async () => {
    const gate = folderWith();
    const app = appWith({
      bad: {
        resources: { it: running(`until [ -e ${gate}/started ]; do sleep 0.1; done; exit 3`) },
        outputs: { x: 1 },
      },
      after: { needs: ["bad"], resources: { it: {} } },
      slow: {
        resources: { it: running(`touch ${gate}/started; until [ -e ${gate}/open ]; do sleep 0.1; done`) },
      },
    });
    const onEvent = ({ result }) => result === "failed" && writeFileSync(join(gate, "open"), "");
    const run = await apply(app.target(), { approve, onEvent });
    expect(resultsOf(run)).toEqual({ bad: "failed", after: "skipped", slow: "applied" });
    expect(run.stacks[0].reason).toContain("exit status 3");
  });

  test("a saved plan is private, and refused once anything that it rests on has changed", async () => {
    const app = appWith(chain("small"));
    const out = join(folderWith(), "plan");
    const applySaved = (stage?) => apply(app.target(stage), { approve, plan: out });
    await expect(plan(app.target(), { out: app.folder })).rejects.toThrow("holds no saved plan");
    await plan(app.target(), { out });
    const file = join(out, "mirrorform.plan");
    expect([statSync(out).mode & 0o777, statSync(file).mode & 0o777]).toEqual([0o700, 0o600]);

    await expect(applySaved("base")).rejects.toThrow("for the stage all, not base");
    app.edit(chain("large"));
    await expect(applySaved()).rejects.toThrow("the configuration of base has changed");
    app.edit({});
    const text = readFileSync(file, "utf8");
    writeFileSync(file, text.replace("small", "large"));
    await expect(applySaved()).rejects.toThrow("was changed after it was saved");
    writeFileSync(file, text);
    await apply(app.target("base"), { approve });
    await expect(applySaved()).rejects.toThrow("the state of base has changed");
    expect(app.deployed("sized")).toEqual([]);
  });

  test("a saved plan with no index of its files, as earlier releases wrote it, is applied", async () => {
    const app = appWith({ only: { resources: { it: {} } } });
    const out = join(folderWith(), "plan");
    await plan(app.target(), { out });
    const file = join(out, "mirrorform.plan");
    const saved = JSON.parse(readFileSync(file, "utf8").split("\n")[1]);
    const [{ files, written, seenRoot, ...stack }] = saved.stacks;
    expect([written, seenRoot, files[".mirrorform-files.json"]]).not.toContain(undefined);
    const stacks = [{ ...stack, files: { "mirrorform.tfplan": files["mirrorform.tfplan"] } }];
    const body = JSON.stringify({ ...saved, stacks });
    writeFileSync(file, `mirrorform plan 1 ${sha256(body)}\n${body}`);
    await apply(app.target(), { approve, plan: out });
    expect(app.deployed("only")).toEqual(["it"]);
  });

  test("a preview that leaves its approval is not applied", async () => {
    const file = join(folderWith({ note: "before" }), "note");
    const app = appWith({
      up: { resources: { it: running(`echo after > ${file}`) }, outputs: { id: "${terraform_data.it.id}" } },
      down: { needs: ["up"], resources: { it: { input: [from("up", "id"), `\${file("${file}")}`] } } },
    });
    const run = await apply(app.target(), { approve });
    expect(run.stacks[1]).toMatchObject({
      result: "failed",
      reason: expect.stringContaining("terraform_data.it.input differs"),
    });
    expect(app.deployed("down")).toEqual([]);
  });

  test("the guard refuses a replacement and a destroy, until data loss is allowed", async () => {
    const store = (key) => ({
      store: { resources: { it: { triggers_replace: key, lifecycle: { prevent_destroy: true } } } },
    });
    const app = appWith({ ...store("a"), other: { resources: { it: {} } } });
    await apply(app.target(), { approve });
    app.edit(store("b"));
    await expect(apply(app.target(), { approve })).rejects.toThrow(
      /replace terraform_data.it.*triggers_replace/,
    );
    await expect(destroy(app.target(), { approve })).rejects.toThrow("would delete terraform_data.it");
    expect(app.deployed("other")).toEqual(["it"]);
    expect((await destroy(app.target(), { approve, allowDataLoss: true })).succeeded).toBe(true);
    expect(app.deployed("store")).toEqual([]);
  });

  test("destroy spares what a stage only depends on, and a stage that another still needs", async () => {
    const app = appWith(chain("small"));
    await apply(app.target(), { approve });
    expect(resultsOf(await destroy(app.target("sized"), { approve }))).toEqual({ sized: "applied" });
    await expect(destroy(app.target("base"), { approve })).rejects.toThrow("named is deployed");
    expect(app.deployed("base")).toEqual(["it"]);
  });
});

describe("in the sandbox", () => {
  let sandbox;
  let aws;
  beforeAll(async () => {
    useEnvironment(outside);
    sandbox = await startSandbox();
    aws = clients(sandbox);
    await aws.s3.send(new CreateBucketCommand({ Bucket: "states" }));
    await aws.dynamodb.send(
      new CreateTableCommand({
        TableName: "locks",
        BillingMode: "PAY_PER_REQUEST",
        KeySchema: [{ AttributeName: "LockID", KeyType: "HASH" }],
        AttributeDefinitions: [{ AttributeName: "LockID", AttributeType: "S" }],
      }),
    );
    useEnvironment(sandbox.env);
  });
  afterAll(async () => {
    useEnvironment(outside);
    await sandbox?.stop();
  });

  /** An app whose first stack stops in the middle of its apply, until `open` is called. */
  function gated(prefix) {
    const gate = folderWith();
    const wait = `echo $PPID > ${gate}/draft; mv ${gate}/draft ${gate}/pid; while [ -d ${gate} -a ! -e ${gate}/open ]; do sleep 0.1; done`;
    const app = appWith(
      {
        first: {
          resources: { quick: {}, slow: running(wait, { depends_on: ["terraform_data.quick"] }) },
          outputs: { x: 1 },
        },
        second: { needs: ["first"], resources: { it: {} } },
      },
      (name) => [
        "s3",
        { bucket: "states", key: `${prefix}/${name}`, region: "us-east-1", dynamodb_table: "locks" },
      ],
    );
    return {
      target: app.target(),
      reached: () => until(() => existsSync(join(gate, "pid")), "the apply"),
      terraformPid: () => Number(readFileSync(join(gate, "pid"), "utf8")),
      open: () => writeFileSync(join(gate, "open"), ""),
    };
  }

  test("of two applies at once, one is refused with the lock's holder", async () => {
    const { target, reached, open } = gated("twice");
    const first = apply(target, { approve });
    await reached();
    const refusal = await apply(target, { approve }).catch((error) => error);
    open();
    expect((await first).succeeded).toBe(true);
    expect(refusal.message).toMatch(/first is locked by \S+@\S+ since 20/);
  });

  test("an interrupt saves the state, releases the lock and starts nothing new", async () => {
    const { target, reached } = gated("interrupt");
    const controller = new AbortController();
    const run = apply(target, { approve, signal: controller.signal });
    await reached();
    controller.abort();
    expect(resultsOf(await run)).toEqual({ first: "interrupted", second: "skipped" });
    expect(await locks(target)).toEqual([]);
    expect((await plan(target)).stacks[0].resources[0]).toMatchObject({
      address: "terraform_data.quick",
      action: "none",
    });
  });

  test("a killed apply leaves its lock, and unlock lets the next one through", async () => {
    const { target, reached, terraformPid, open } = gated("killed");
    const run = apply(target, { approve });
    await reached();
    process.kill(terraformPid(), "SIGKILL");
    open();
    expect(resultsOf(await run)).toEqual({ first: "failed", second: "skipped" });
    await expect(apply(target, { approve })).rejects.toThrow("mirrorform unlock");
    await unlock(target, { approve });
    expect((await apply(target, { approve })).succeeded).toBe(true);
  });

  test("a state that can't be stored outlives the run", async () => {
    await aws.s3.send(new CreateBucketCommand({ Bucket: "lost" }));
    const remove = `curl -sf --aws-sigv4 aws:amz:us-east-1:s3 -u test:test -X DELETE ${sandbox.url}/lost`;
    const app = appWith(
      { only: { resources: { it: running(`${remove}/only.applied.json && ${remove}`) } } },
      () => ["s3", { bucket: "lost", key: "only", region: "us-east-1" }],
    );
    const [{ reason }] = (await apply(app.target(), { approve })).stacks;
    const [, kept] = /The state is kept in (\S+)\. /.exec(reason);
    expect(JSON.parse(readFileSync(kept, "utf8")).resources).toMatchObject([{ name: "it" }]);
  });

  test("a file that an apply wrote is there for the next run, though the stack's folder is a new one", async () => {
    const backend = () => ["s3", { bucket: "states", key: "files", region: "us-east-1" }];
    const resources = { it: running("echo kept > note") };
    await apply(appWith({ only: { resources } }, backend).target(), { approve });
    const reading = { only: { resources: { reader: { input: '${file("note")}' } } } };
    const { stacks } = await plan(appWith(reading, backend).target());
    expect(stacks[0].resources.find(({ action }) => action === "create").after.input).toBe("kept\n");
  });

  test("two sites of one project have stacks of the same names, each in its own state bucket", async () => {
    let bucket = "site-a";
    const app = appWith(
      { "state-dev": { resources: { it: {} } }, "dev-web": { resources: { it: {} } } },
      (name) => ["s3", { bucket, key: `dev/${name}.tfstate`, region: "us-east-1" }],
    );
    const site = async () => {
      await aws.s3.send(new CreateBucketCommand({ Bucket: bucket }));
      app.edit({});
      const target = selectTarget(app.folder, "dev", { origin: app.folder, isolation: sandboxIsolation() });
      return { ...target, stateFolder: { stacks: target.stacks, abandoned: [] } };
    };
    await apply(await site(), { approve });
    bucket = "site-b";
    const second = await site();
    await bootstrap(second, { approve });
    expect((await plan(second)).stacks.filter(hasChanges).map(({ name }) => name)).toEqual(["dev-web"]);
  });

  test("local state flows between stacks, and stays inside the sandbox", async () => {
    const app = appWith({
      up: { resources: { it: {} }, outputs: { id: "${terraform_data.it.id}" } },
      down: { needs: ["up"], resources: { it: { input: from("up", "id") } } },
    });
    expect((await apply(app.target(), { approve })).succeeded).toBe(true);
    expect((await plan(app.target())).stacks.filter(hasChanges)).toEqual([]);
    expect(app.deployed("up")).toEqual([]);
  });
});
