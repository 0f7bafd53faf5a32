import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { quote } from "shell-quote";
import { isRunning } from "../../src/support/scratch";
import { counted, local, projectOf, stackOf, startBackend, timesMade } from "../toolkit/engine/project";
import { running } from "../toolkit/engine/support";
import { folderWith } from "../helpers/folders";
import { CLI, start, succeed, until } from "../helpers/run";

/** While this file exists, AWS refuses everything, as it does once credentials have expired. */
const outage = join(folderWith(), "outage");
let backend;
beforeAll(async () => (backend = await startBackend(() => existsSync(outage))));
afterAll(() => backend?.stop());

const APPLY = [process.execPath, CLI, "apply", "--yes"];
const NO_CHANGES = "plan --detailed-exitcode";
const keptIn = (text) => /The state is kept in (\S+)\. /.exec(text)[1];

describe("Terraform saves its state and unlocks", () => {
  /** A project whose apply makes `first`, stops inside `slow` until the gate opens, and then makes `last`. */
  function gated(key) {
    const gate = folderWith();
    const wait = `echo $PPID > ${gate}/draft; mv ${gate}/draft ${gate}/pid; while [ -d ${gate} -a ! -e ${gate}/open ]; do sleep 0.1; done`;
    const resources = {
      first: counted(join(gate, "log")),
      slow: running(wait, { depends_on: ["terraform_data.first"] }),
      last: { depends_on: ["terraform_data.slow"] },
    };
    const project = projectOf({ shop: stackOf(backend.at(key), resources) }, { env: backend.env });
    const options = { cwd: project.cwd, env: { ...project.env, SHELL: "/bin/sh" }, detached: true };
    return {
      ...project,
      gate,
      async startUntilSlow(command, more = {}) {
        const started = start(command, { ...options, ...more });
        await until(() => existsSync(join(gate, "pid")), "the apply");
        return started;
      },
      open: () => writeFileSync(join(gate, "open"), ""),
      made: () => timesMade(join(gate, "log")),
      hasEnded: () => until(() => readdirSync(project.env.TMPDIR).length === 0, "the end of the run", 60),
    };
  }

  test("after Ctrl-C, which also ends the tee that it prints to", async () => {
    const shop = gated("tee");
    const { child, done } = await shop.startUntilSlow(["bash", "-c", `${quote(APPLY)} 2>&1 | tee log`]);
    process.kill(-child.pid, "SIGINT");
    await done;
    expect(await backend.isLocked("tee")).toBe(false);
    expect(await backend.resourcesIn("tee")).toEqual(["first", "slow"]);
    expect(await shop.run("history")).toContain("interrupted");
  });

  test("and finishes, when the reader of our output has left", async () => {
    const shop = gated("grep");
    const reader = `{ grep -m1 'creating terraform_data.slow'; exec <&-; touch ${shop.gate}/open; }`;
    const pipeline = `${quote(APPLY)} 2>&1 | ${reader}`;
    const { done } = await shop.startUntilSlow(["bash", "-o", "pipefail", "-c", pipeline]);
    expect((await done).status).toBe(0);
    expect(await backend.isLocked("grep")).toBe(false);
    expect(await backend.resourcesIn("grep")).toEqual(["first", "last", "slow"]);
  });

  test("when our terminal is closed", async () => {
    const shop = gated("terminal");
    const { child } = await shop.startUntilSlow(["script", "-qc", quote(APPLY), "/dev/null"], {
      stdio: "pipe",
    });
    child.kill("SIGKILL");
    await shop.hasEnded();
    expect(await backend.isLocked("terminal")).toBe(false);
    expect(await backend.resourcesIn("terminal")).toEqual(["first", "slow"]);
  });

  test("after kill -9 of mirrorform, and leaves no copy of the stack behind", async () => {
    const shop = gated("killed");
    (await shop.startUntilSlow(APPLY)).child.kill("SIGKILL");
    await shop.hasEnded();
    expect(await backend.isLocked("killed")).toBe(false);
    shop.open();
    await shop.clone().run("apply --yes");
    expect(shop.made()).toBe(1);
  });

  test.each([
    ["apply --yes", "SIGKILL", "Finished applying"],
    ["push-state --yes", "SIGINT", "No rescued state"],
  ])("and %s waits for that after a %s", async (line, signal, result) => {
    const shop = gated(signal);
    const { child } = await shop.startUntilSlow(APPLY);
    const terraform = Number(readFileSync(join(shop.gate, "pid"), "utf8"));
    process.kill(terraform, "SIGSTOP");
    child.kill(signal);
    const next = start([process.execPath, CLI, ...line.split(" ")], { cwd: shop.cwd, env: shop.env });
    await until(
      () => next.seen.stderr.includes("Waiting for") || next.child.exitCode !== null,
      "the next run",
    );
    process.kill(terraform, "SIGCONT");
    // With the gate open, Terraform could finish the whole apply before the interrupt reaches it.
    await until(() => !isRunning(terraform), "the end of the interrupted Terraform");
    shop.open();
    expect(await next.done).toMatchObject({
      stdout: expect.stringContaining(result),
      stderr: expect.stringContaining("Waiting for the Terraform of an earlier run"),
    });
    expect(shop.made()).toBe(1);
  });

  test("unless it is killed too, and then only its own machine knows that nothing was rescued", async () => {
    const shop = gated("all");
    const { child } = await shop.startUntilSlow(APPLY);
    const terraform = readFileSync(join(shop.gate, "pid"), "utf8").trim();
    const supervisor = await succeed(["ps", "-o", "ppid=", "-p", terraform]);
    for (const pid of [supervisor, child.pid, terraform]) process.kill(Number(pid), "SIGSTOP");
    for (const pid of [supervisor, child.pid, terraform]) process.kill(Number(pid), "SIGKILL");
    shop.open();
    await shop.run("unlock --yes");
    expect(await shop.clone().fail("apply --yes")).toContain("hasn't stored its state");
    await shop.run("apply --yes");
    expect(readdirSync(shop.env.TMPDIR)).toEqual([]);
  });
});

test("a first bootstrap that fails before its bucket exists goes on from what it made", async () => {
  const log = join(folderWith(), "log");
  const create = "curl -sf --aws-sigv4 aws:amz:us-east-1:s3 -u test:test -X PUT $AWS_ENDPOINT_URL/born";
  const stack = (command) => ({
    "state-dev": stackOf(
      { s3: { bucket: "born", key: "state", region: "us-east-1" } },
      { key: counted(log), bucket: running(command, { depends_on: ["terraform_data.key"] }) },
    ),
  });
  const project = projectOf(stack("false"), { env: backend.env });
  await project.fail("bootstrap --yes");
  project.edit(stack(create));
  await project.run("bootstrap --yes");
  expect(timesMade(log)).toBe(1);
  expect(readdirSync(join(project.cwd, ".mirrorform")).join()).not.toContain("tfstate");
});

describe("a state that its backend refused", () => {
  async function rescuedFrom(key) {
    const log = join(folderWith(), "log");
    const db = { ...counted(log, `[ $(wc -l < ${log}) -gt 1 ] || touch ${outage}`), input: "opensesame" };
    const project = projectOf({ shop: stackOf(backend.at(key), { db }) }, { env: backend.env });
    const printed = await project.fail("apply --yes");
    rmSync(outage);
    const moveTo = (other) => project.edit({ shop: stackOf(backend.at(other), { db }) });
    return { ...project, moveTo, file: keptIn(printed), made: () => timesMade(log) };
  }

  test("stops every machine's apply until it is pushed, which its encrypted copy is enough for", async () => {
    const shop = await rescuedFrom("refused");
    expect(await shop.fail("apply --yes")).toMatch(/is kept in .*errored\.tfstate.*mirrorform push-state/);
    expect(await shop.run("status")).toContain("mirrorform push-state");
    const clone = shop.clone();
    await clone.run("unlock --yes");
    expect(await clone.fail("apply --yes")).toContain("hasn't stored its state");

    const sealed = readFileSync(`${shop.file}.enc`);
    const copy = join(clone.cwd, `${basename(shop.file)}.enc`);
    expect(sealed.includes("opensesame")).toBe(false);
    writeFileSync(copy, sealed.subarray(0, -1));
    expect(await clone.fail(`push-state --yes ${copy}`)).toContain("is damaged");
    writeFileSync(copy, sealed);
    await clone.run(`push-state --yes ${copy}`);

    expect(await shop.run("apply --yes")).toContain("No changes");
    expect(shop.made()).toBe(1);
  });

  test("follows its stack to another backend", async () => {
    const shop = await rescuedFrom("broken");
    shop.moveTo("mended");
    expect(await shop.fail("apply --yes")).toContain("mirrorform push-state");
    await shop.run("push-state --yes");
    await shop.run(NO_CHANGES);
  });

  test("is not pushed over a later one, and is kept even when it is forgotten", async () => {
    const shop = await rescuedFrom("overtaken");
    // As earlier releases named it, and long enough ago.
    const file = join(shop.cwd, ".mirrorform", `shop-${Date.now() - 60_000}-errored.tfstate`);
    renameSync(shop.file, file);
    rmSync(`${shop.file}.enc`);
    const clone = shop.clone();
    for (const command of ["unlock", "forget-state", "apply"]) await clone.run(`${command} --yes`);

    expect(await shop.fail("push-state --yes")).toContain("only the file has (terraform_data.db)");
    await shop.run("forget-state --yes");
    await shop.run(NO_CHANGES);
    expect(readFileSync(`${file}.forgotten`, "utf8")).toContain("opensesame");
  });
});

describe("a disk that fills during an apply", () => {
  const holders = [];
  afterAll(() => holders.forEach((child) => child.stdin.end()));

  /** A deployed project with a local state on a small disk, as are the folders in `variables`. Its next apply makes the `earlier` resources, and then fills the disk. */
  async function onSmallDisk({ variables = [], earlier = {} } = {}) {
    const disk = folderWith();
    const mount = `mount -t tmpfs -o size=2m tmpfs ${disk} && echo mounted && read end`;
    const { child, seen } = start(["unshare", "--map-root-user", "--mount", "sh", "-c", mount], {
      stdio: "pipe",
    });
    holders.push(child);
    await until(() => seen.stdout || seen.stderr, "the mount");
    expect(seen).toEqual({ stdout: "mounted\n", stderr: "" });
    const fromOutside = (path) => join(`/proc/${child.pid}/root`, disk, path);
    for (const name of ["project", ...variables]) mkdirSync(fromOutside(name));

    const log = join(folderWith(), "log");
    const stacks = (more) => ({ shop: stackOf(local("../../../shop.tfstate"), { first: {}, ...more }) });
    const project = projectOf(stacks({}), {
      cwd: fromOutside("project"),
      env: Object.fromEntries(variables.map((name) => [name, join(disk, name)])),
    });
    const enter = ["nsenter", `--target=${child.pid}`, "--user", "--mount", "--preserve-credentials"];
    const inside = (line) => [
      ...enter,
      "env",
      "-C",
      join(disk, "project"),
      process.execPath,
      CLI,
      ...line.split(" "),
    ];
    const options = { env: project.env };
    await succeed(inside("apply --yes"), options);
    // Larger than what the state's own blocks give back when it is written anew.
    const input = "opensesame".repeat(5000);
    const depends_on = Object.keys(earlier).map((name) => `terraform_data.${name}`);
    project.edit(
      stacks({
        ...earlier,
        db: { ...counted(log, `cat /dev/zero > ${disk}/filler; true`), input, depends_on },
      }),
    );
    return {
      start: (line) => start(inside(line), options),
      makeRoom: () => rmSync(fromOutside("filler")),
      async expectRecovery() {
        expect((await this.start("apply --yes").done).stderr).toContain("push-state");
        await succeed(inside("push-state --yes"), options);
        await succeed(inside(NO_CHANGES), options);
        expect(timesMade(log)).toBe(1);
      },
      state: () => project.read("shop.tfstate"),
      stateHome: project.env.XDG_STATE_HOME,
    };
  }

  test("loses no state: another disk takes it", async () => {
    const shop = await onSmallDisk();
    const { stderr } = await shop.start("apply --yes").done;
    expect(keptIn(stderr)).toContain(shop.stateHome);
    shop.makeRoom();
    await shop.expectRecovery();
  });

  test("loses none when Terraform has cut the stored state short", async () => {
    const shop = await onSmallDisk({ earlier: { second: {} } });
    await shop.start("apply --yes").done;
    expect(() => JSON.parse(shop.state())).toThrow();
    shop.makeRoom();
    await shop.expectRecovery();
  });

  test("loses none when it is the only disk: the run waits for room, and prints no state", async () => {
    const shop = await onSmallDisk({ variables: ["TMPDIR", "XDG_STATE_HOME"] });
    const { child, seen, done } = shop.start("apply --yes");
    await until(() => seen.stderr.includes("no disk takes a copy") || child.exitCode !== null, "the warning");
    shop.makeRoom();
    const { stderr } = await done;
    expect(stderr).toContain("no disk takes a copy");
    expect(stderr).not.toContain("opensesame");
    await shop.expectRecovery();
  });
});
