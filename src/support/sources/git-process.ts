import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import execa from "execa";
import { UserError } from "../errors";
import { EXECA, startError } from "../processes";
import { signalGroup } from "../signals";
import { displayUrl, withoutCredentials } from "./credentials";
import { MAX_BYTES, MAX_SECONDS, tooLarge, tooSlow } from "./limits";

/** A bare scratch repository, and the remote that it is filled from. */
export interface Repository {
  readonly folder: string;
  readonly url: string;
}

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

/** Runs git within the limits of time and size, and returns its standard output. `fetch-failed` means that git said no. */
export async function git({ folder, url }: Repository, args: readonly string[], input = ""): Promise<Buffer> {
  const origin = displayUrl(url);
  const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
  const child = execa("git", [...settings, `--git-dir=${folder}`, ...args], {
    ...EXECA,
    env: environment(),
    extendEnv: false,
    stdin: input ? "pipe" : "ignore",
    input: input || undefined,
    encoding: null,
    maxBuffer: MAX_BYTES,
    // A session of its own has no terminal, so that ssh cannot prompt either.
    detached: true,
  });

  // execa's own timeout would leave git's helpers running.
  let stopped: UserError | undefined;
  const stop = (reason: UserError): void => {
    stopped ??= reason;
    signalGroup(child, "SIGKILL");
  };
  const interrupt = (): void =>
    stop(new UserError("interrupted", { message: `Fetching ${origin} was interrupted.` }));
  const deadline = Date.now() + MAX_SECONDS * 1000;
  const watch = setInterval(() => {
    if (Date.now() > deadline) stop(tooSlow(origin));
    else if (downloadedBytes(folder) > MAX_BYTES) stop(tooLarge(origin));
  }, 200);
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  const result = await child.finally(() => {
    clearInterval(watch);
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  });

  if (result instanceof Error && result.name === "MaxBufferError") stop(tooLarge(origin));
  if (stopped) throw stopped;
  if (!result.failed) return result.stdout;
  const error = startError(result);
  if (error) {
    throw new UserError("missing-program", {
      message: `git did not start (${error.message}).`,
      fix: "Install it, or put it on PATH.",
    });
  }
  const reason = reasonIn(result.stderr.toString("utf8", 0, 4000));
  throw new UserError("fetch-failed", { message: `git could not read ${origin}: ${reason}` });
}

function reasonIn(complaint: string): string {
  const lines = withoutCredentials(complaint)
    .trim()
    .split(/[\r\n]+/);
  return (lines.find((line) => !/^(warning|hint):/i.test(line)) ?? "").replace(/^fatal: /, "");
}
