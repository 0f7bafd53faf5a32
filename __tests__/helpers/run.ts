import { spawn, type SpawnOptions } from "node:child_process";
import { packagePath } from "../../src/support/package";

export const CLI = packagePath("dist/src/cli/main.js");

/** Starts a program with no terminal. `done` never rejects for a failing status. */
export function start([program, ...args]: string[], options: SpawnOptions = {}) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], env: process.env, ...options });
  const seen = { stdout: "", stderr: "" };
  child.stdout?.setEncoding("utf8").on("data", (text) => (seen.stdout += text));
  child.stderr?.setEncoding("utf8").on("data", (text) => (seen.stderr += text));
  const done = new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    child.on("error", reject).on("close", (status) => resolve({ status, ...seen }));
  });
  return { child, seen, done };
}

export const run = (command: string[], options?: SpawnOptions) => start(command, options).done;

/** By default it runs outside any project, since the checkout is one. */
export const mirrorform = (args: string[], options?: SpawnOptions) =>
  run([process.execPath, CLI, ...args], { cwd: packagePath("__tests__"), ...options });

/** The standard output of a program that must succeed. */
export async function succeed(command: string[], options?: SpawnOptions) {
  const { status, stdout, stderr } = await run(command, options);
  if (status !== 0)
    throw new Error(`${command.join(" ")} exited ${status}:\n${stdout.slice(-4000)}\n${stderr}`);
  return stdout;
}

export async function until(condition: () => unknown, what: string, seconds = 180) {
  const deadline = Date.now() + seconds * 1000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}
