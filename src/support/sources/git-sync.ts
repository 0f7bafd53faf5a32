import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { cachePath } from "../cache";
import { type Problem, UserError } from "../errors";
import { writeAtomic } from "../files";
import { packagePath } from "../package";
import type { Commit } from "./git";
import { MAX_BYTES } from "./limits";

/** `fetchGit` for a caller that cannot wait for a promise. A child process does the waiting. */
export function fetchGitSync(url: string, ref?: string): Commit {
  const output = execFileSync(process.execPath, [packagePath("dist/src/support/sources/git-child.js")], {
    input: JSON.stringify({ url, ref }),
    env: process.env,
    encoding: "utf8",
    maxBuffer: MAX_BYTES,
  });
  const answer = JSON.parse(output) as Commit | { problems: Problem[] };
  if ("problems" in answer) throw new UserError(answer.problems);
  writeAtomic(recordOf(answer.commit), answer.hash);
  return answer;
}

/** The hash that a commit's content had when this machine fetched it. */
export function fetchedHash(commit: string): string | undefined {
  return existsSync(recordOf(commit)) ? readFileSync(recordOf(commit), "utf8") : undefined;
}

function recordOf(commit: string): string {
  return cachePath("sources", "commits-v1", commit);
}
