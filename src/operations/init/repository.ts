import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import execa from "execa";
import { EXECA } from "../../support/processes";

export interface Repository {
  /** The project's own folder, while it is in no repository. */
  readonly root: string;
  readonly branch: string;
  /** `owner/name`, if `origin` is on GitHub. */
  readonly name?: string;
}

/** The git repository around a folder, which need not exist yet. */
export function repositoryOf(folder: string): Repository {
  const root = rootAbove(folder);
  if (root === undefined) return { root: folder, branch: "main" };
  const git = (...args: string[]): string | undefined => {
    const { failed, stdout } = execa.sync("git", args, { ...EXECA, cwd: root });
    return failed ? undefined : stdout.trim();
  };
  const branch =
    git("symbolic-ref", "refs/remotes/origin/HEAD")?.replace("refs/remotes/origin/", "") ??
    ["main", "master"].find((name) => git("rev-parse", "--verify", `refs/heads/${name}`)) ??
    git("symbolic-ref", "--short", "HEAD") ??
    "main";
  const remote = git("config", "remote.origin.url") ?? "";
  return { root, branch, name: /[@/]github\.com[:/]([\w.-]+\/[\w.-]+?)(\.git)?\/?$/.exec(remote)?.[1] };
}

function rootAbove(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : rootAbove(dirname(folder));
}
