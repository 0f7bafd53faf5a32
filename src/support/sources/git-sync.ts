import execa from "execa";
import { cachePath } from "../cache";
import { UserError } from "../errors";
import { readIfExists, writeAtomic } from "../files";
import { packagePath } from "../package";
import { EXECA } from "../processes";
import { displayUrl } from "./credentials";
import type { Commit } from "./git";

/** `fetchGit` for a caller that cannot wait for a promise. A child process does the waiting. */
export function fetchGitSync(url: string, ref?: string): Commit {
  const child = packagePath("dist/src/support/sources/git-child.js");
  const input = JSON.stringify({ url, ref });
  const { failed, stdout } = execa.sync(process.execPath, [child], {
    ...EXECA,
    input,
    stdin: "pipe",
    stderr: "inherit",
  });
  if (failed)
    throw new UserError("fetch-failed", { message: `Fetching ${displayUrl(url)} ended with no result.` });
  const answer = JSON.parse(stdout) as Commit | Pick<UserError, "code" | "problems">;
  if ("problems" in answer) throw new UserError(answer.code, answer.problems);
  writeAtomic(recordOf(answer.commit), answer.hash);
  return answer;
}

/** The hash that a commit's content had when this machine fetched it. */
export function fetchedHash(commit: string): string | undefined {
  return readIfExists(recordOf(commit));
}

function recordOf(commit: string): string {
  return cachePath("sources", "commits-v1", commit);
}
