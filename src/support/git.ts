// Questions to the git repository that a project may lie in.
import execa from "execa";
import { EXECA } from "./processes";

interface GitOptions {
  readonly cwd?: string;
  readonly timeout?: number;
}

/** What git prints. Empty if it fails, as it does outside a repository. */
export async function askGit(args: readonly string[], options: GitOptions): Promise<string> {
  const { failed, stdout } = await execa("git", args, { ...EXECA, ...options });
  return failed ? "" : stdout.trim();
}

/** The commit that all clones of a repository begin with. Empty in a shallow clone, which begins with another. */
export async function firstCommit(options: GitOptions): Promise<string> {
  const shallow = await askGit(["rev-parse", "--is-shallow-repository"], options);
  return shallow === "false"
    ? askGit(["rev-list", "--first-parent", "--max-parents=0", "HEAD"], options)
    : "";
}
