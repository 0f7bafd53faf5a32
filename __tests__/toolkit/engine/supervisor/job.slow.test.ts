import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../../../src/support/package";
import { isRunning } from "../../../../src/support/scratch";
import { isSupervised, readJob } from "../../../../src/toolkit/engine/supervisor/job";
import { folderWith } from "../../../helpers/folders";
import { start, until } from "../../../helpers/run";

const JOB = ".mirrorform-job.json";

test("a job is supervised while its process is suspended, and not after its death, whoever has its id", async () => {
  const root = folderWith();
  const script = "require(process.argv[1]).storeJob({ root: process.argv[2] }); setInterval(() => {}, 1000)";
  const module = packagePath("src/toolkit/engine/supervisor/job.ts");
  const { child, done } = start([process.execPath, "--import", "tsx", "-e", script, module, root]);
  try {
    await until(() => existsSync(join(root, JOB)), "the job", 60);
    child.kill("SIGSTOP");
    expect(isSupervised(readJob(root))).toBe(true);
  } finally {
    child.kill("SIGKILL");
    await done;
  }
  expect(isSupervised({ ...readJob(root), pid: process.pid })).toBe(false);
});

test("a job of an earlier release is supervised while its process runs", async () => {
  const root = folderWith();
  const { child, done } = start(["sleep", "600"]);
  writeFileSync(join(root, JOB), JSON.stringify({ format: 1, root, pid: child.pid, birth: "1 a" }));
  const wasSupervised = isSupervised(readJob(root));
  child.kill();
  await done;
  expect([wasSupervised, isSupervised(readJob(root))]).toEqual([true, false]);
});

test("a killed process that nobody reaps has ended", async () => {
  const { child, seen } = start(["sh", "-c", "sleep 600 & echo $!; exec sleep 600"]);
  try {
    await until(
      () => seen.stdout && readFileSync(`/proc/${child.pid}/comm`, "utf8") === "sleep\n",
      "the parent",
    );
    const pid = Number(seen.stdout);
    expect(isRunning(pid)).toBe(true);
    process.kill(pid, "SIGKILL");
    await until(() => !isRunning(pid), "the zombie to count as ended", 10);
    expect(process.kill(pid, 0)).toBe(true);
  } finally {
    child.kill();
  }
});
