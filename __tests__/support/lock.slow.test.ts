import fs from "node:fs";
import { join } from "node:path";
import { status } from "../../src/operations/status";
import { withSynthesized } from "../../src/operations/project";
import { withLock } from "../../src/support/lock";
import { packagePath } from "../../src/support/package";
import { folderWith } from "../helpers/folders";
import { start, until } from "../helpers/run";

/** Starts a process that runs `setUp`, and then holds the lock until something calls `finish()`. */
async function startHolder(folder: string, setUp = "") {
  const script = `let finish;
    const alive = setInterval(() => {}, 1000);
    ${setUp};
    require(process.argv[1])
      .withLock(process.argv[2], () => new Promise((done) => { finish = done; console.log("held"); }))
      .then(() => console.log("finished"), (error) => console.log(error.code))
      .finally(() => clearInterval(alive));`;
  const holder = start([
    process.execPath,
    "--import",
    "tsx",
    "-e",
    script,
    packagePath("src/support/lock.ts"),
    folder,
  ]);
  await until(() => holder.seen.stdout || holder.child.exitCode !== null, "the holder", 60);
  return holder;
}

test("Ctrl-C ends a holder that has no handler, and frees the lock at once", async () => {
  const folder = folderWith();
  const { child, done } = await startHolder(folder);
  child.kill("SIGINT");
  await done;
  expect(child.signalCode).toBe("SIGINT");
  expect(fs.readdirSync(folder)).not.toContain(".mirrorform-lock");
});

test.each(["on", "once"])(
  "a holder that handles Ctrl-C with process.%s finishes its work",
  async (listen) => {
    const setUp = `process.${listen}("SIGINT", () => setTimeout(finish, 200))`;
    const { child, done } = await startHolder(folderWith(), setUp);
    child.kill("SIGINT");
    expect(await done).toMatchObject({ status: 0, stdout: "held\nfinished\n" });
  },
);

test("a suspended holder loses the lock, and learns that without crashing", async () => {
  const folder = folderWith();
  const { child, done } = await startHolder(folder, `process.on("SIGCONT", () => setTimeout(finish, 1500))`);
  child.kill("SIGSTOP");
  await withLock(folder, async () => {
    child.kill("SIGCONT");
    expect(await done).toMatchObject({ status: 0, stdout: "held\nlocked\n" });
    expect(fs.readdirSync(folder)).toContain(".mirrorform-lock");
  });
});

describe("an app's output folder", () => {
  const project = () => {
    const app = 'echo {} > "$CDKTF_OUTDIR/manifest.json"';
    const cwd = folderWith({ "cdktf.json": JSON.stringify({ app }) });
    return { kind: "app", cwd, output: join(cwd, "cdktf.out") } as const;
  };

  test("is copied without its lock, and left without it", async () => {
    const app = project();
    const listed = await withSynthesized(app, undefined, async (copy) =>
      [copy, app.output].map((folder) => fs.readdirSync(folder)),
    );
    expect(listed).toEqual([["manifest.json"], ["manifest.json"]]);
  });

  test("is waited for only until the command is interrupted", async () => {
    const app = project();
    const waiting = withLock(app.output, () => status({ cwd: app.cwd, signal: AbortSignal.timeout(10) }));
    await expect(waiting).rejects.toThrow("interrupted");
  });
});
