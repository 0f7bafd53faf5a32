import { spawn } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../errors";
import { displayUrl, withoutCredentials } from "./credentials";
import { MAX_BYTES, MAX_SECONDS, tooLarge, tooSlow } from "./limits";

/** A bare scratch repository, and the remote that it is filled from. */
export interface Repository {
  readonly folder: string;
  readonly url: string;
}

/** git ran and said no, as opposed to being stopped at a limit. */
export class GitRefusal extends UserError {}

// The user's own configuration stays in force, for credential helpers, proxies and insteadOf.
const SETTINGS = ["core.hooksPath=/dev/null", "fetch.unpackLimit=1", "gc.auto=0", "maintenance.auto=false"];

// Inside a git hook these point at the user's own repository.
const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|\w*OBJECT_DIRECTOR\w+)$/;

function environment(): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name))),
    GIT_ALLOW_PROTOCOL: process.env.GIT_ALLOW_PROTOCOL ?? "file:git:http:https:ssh",
    GIT_TERMINAL_PROMPT: "0",
    GIT_ASKPASS: "",
    SSH_ASKPASS_REQUIRE: "never",
    GCM_INTERACTIVE: "never",
    LC_ALL: "C",
  };
}

function downloadedBytes(folder: string): number {
  const packs = join(folder, "objects", "pack");
  const names = existsSync(packs) ? readdirSync(packs) : [];
  return names.reduce(
    (sum, name) => sum + (statSync(join(packs, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
}

/** Runs git within the limits of time and size, and returns its standard output. */
export function git({ folder, url }: Repository, args: readonly string[], input = ""): Promise<Buffer> {
  const origin = displayUrl(url);
  const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
  // A session of its own has no terminal, so that ssh cannot prompt either.
  const child = spawn("git", [...settings, `--git-dir=${folder}`, ...args], {
    env: environment(),
    detached: true,
  });

  return new Promise((resolve, reject) => {
    const output: Buffer[] = [];
    let size = 0;
    let complaint = "";
    let stopped: UserError | undefined;

    const stop = (reason: UserError): void => {
      stopped ??= reason;
      try {
        if (child.pid) process.kill(-child.pid, "SIGKILL");
      } catch {
        // It has ended already.
      }
    };
    const interrupt = (): void => {
      stop(new UserError({ message: `Fetching ${origin} was interrupted.` }));
    };
    const deadline = Date.now() + MAX_SECONDS * 1000;
    const watch = setInterval(() => {
      if (Date.now() > deadline) stop(tooSlow(origin));
      else if (downloadedBytes(folder) > MAX_BYTES) stop(tooLarge(origin));
    }, 200);
    process.on("SIGINT", interrupt).on("SIGTERM", interrupt);

    child.stdout.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_BYTES) stop(tooLarge(origin));
      else output.push(chunk);
    });
    child.stderr.on("data", (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(0, 4000)));
    // If git ends before reading its input, the exit status tells why.
    child.stdin.on("error", () => undefined).end(input);
    child.on("error", ({ message }) => {
      stopped = new UserError({
        message: `git did not start (${message}).`,
        fix: "Install it, or put it on PATH.",
      });
    });
    child.on("close", (status) => {
      clearInterval(watch);
      process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
      if (stopped) reject(stopped);
      else if (status === 0) resolve(Buffer.concat(output));
      else reject(new GitRefusal({ message: `git could not read ${origin}: ${reasonIn(complaint)}` }));
    });
  });
}

function reasonIn(complaint: string): string {
  const lines = withoutCredentials(complaint)
    .trim()
    .split(/[\r\n]+/);
  return (lines.find((line) => !/^(warning|hint):/i.test(line)) ?? "").replace(/^fatal: /, "");
}
