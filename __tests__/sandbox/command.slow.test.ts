import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../../src/support/package";
import { runCommand } from "../../src/sandbox/command";

let folder: string;
beforeEach(() => (folder = mkdtempSync(join(tmpdir(), "sandbox-command-"))));
afterEach(() => rmSync(folder, { recursive: true }));

function sandbox(...args: string[]) {
  const child = spawn(process.execPath, [packagePath("dist/src/cli/main.js"), "sandbox", ...args], {
    cwd: folder,
    env: { ...process.env, TMPDIR: folder, AWS_PROFILE: "real" },
    detached: true,
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (chunk) => (output.stdout += chunk));
  child.stderr.on("data", (chunk) => (output.stderr += chunk));
  const ended = once(child, "close").then(([status]) => ({ status, ...output }));
  return { child, ended, hasSpoken: Promise.race([once(child.stdout, "data"), ended]) };
}

test("an interrupt reaches the command once, and the emulator stays up until it has ended", async () => {
  const script = `let count = 0;
    process.on("SIGINT", () => count++ || setTimeout(async () => {
      console.log(count, (await fetch(process.env.AWS_ENDPOINT_URL)).status);
      process.exit(7);
    }, 300));
    console.log("ready");
    setInterval(() => {}, 1000);`;
  const { child, ended, hasSpoken } = sandbox("--", "node", "-e", script);
  await hasSpoken;
  process.kill(-child.pid, "SIGINT");
  expect(await ended).toMatchObject({ status: 7, stdout: "ready\n1 200\n" });
  expect(readdirSync(folder)).toEqual([]);
});

test("without a command it prints the environment, and stays up until it is told to stop", async () => {
  const { child, ended, hasSpoken } = sandbox();
  const printed = String(await hasSpoken).replaceAll(/['\\]/g, "");
  const exported = (name: string) => new RegExp(`^export ${name}=(.*)`, "m").exec(printed)[1];
  const wasUp = (await fetch(exported("AWS_ENDPOINT_URL"))).ok && existsSync(exported("MIRRORFORM_WORK_DIR"));
  child.kill("SIGTERM");
  expect(await ended).toMatchObject({ status: 0, stdout: expect.stringContaining("unset AWS_PROFILE\n") });
  expect(wasUp).toBe(true);
  expect(readdirSync(folder)).toEqual([]);
});

test.each([
  [["--port", "70000"], "0 to 65535"],
  [["--site", "absent.yaml"], "absent.yaml"],
  [["--site", packagePath("site.yaml"), "--stage", "absent"], 'no stage "absent"'],
])("%j is refused", async (flags, message) => {
  const { ended } = sandbox(...flags, "--", "true");
  expect(await ended).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

describe("a command's end", () => {
  const options = { env: process.env, onOutput: (stream) => stream.resume() };

  test("by a signal gives 128 and the signal's number", async () => {
    expect(await runCommand(["sh", "-c", "kill -TERM $$"], options)).toBe(143);
  });

  test("is a clear error when there is no such program", async () => {
    await expect(runCommand(["cdktf deploy"], options)).rejects.toThrow(
      'There is no command "cdktf deploy".',
    );
  });
});
