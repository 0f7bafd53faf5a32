import { posix } from "node:path";
import { UserError } from "../errors";
import { displayUrl, withoutCredentials } from "./credentials";

export interface GitAddress {
  readonly kind: "git";
  /** As git takes it, with any credentials. */
  readonly url: string;
  readonly ref?: string;
  /** Empty for the root. */
  readonly subfolder: string;
}

const GIT_HOST = /^((?:github\.com|bitbucket\.org)\/[\w.-]+\/[\w.-]+?)(?:\.git)?(?:\/(.*))?$/;
const SCP_LIKE = /^\w[\w.-]*@\w[\w.-]*:(?!-)/;
const GIT_URL = /^(file:\/\/\/|(https?|ssh|git):\/\/(?!-)([^/]*@)?[\w[][\w.:[\]-]*\/)/;

/** The git address that a source spells, if it is meant as one. `malformed` is told one that cannot be. */
export function parseGit(source: string, malformed: (source: string) => UserError): GitAddress | undefined {
  const { base, subfolder, query } = splitSource(source.replace(/^git::/, ""));
  const [, repository, below = ""] = GIT_HOST.exec(base) ?? [];
  if (!repository && !source.startsWith("git::") && !SCP_LIKE.test(base)) return undefined;
  const url = repository ? `https://${repository}.git` : base;
  if (!(GIT_URL.test(url) || SCP_LIKE.test(url)) || /^http.*\s/s.test(url)) throw malformed(source);

  const parameters = new URLSearchParams(query);
  // `depth` is dropped: Terraform cannot make a shallow clone of a commit.
  const unknown = [...parameters.keys()].find((name) => name !== "ref" && name !== "depth");
  if (unknown !== undefined) {
    throw new UserError("invalid-argument", {
      message: `A git source takes the parameters "ref" and "depth", and not ${JSON.stringify(unknown)}.`,
      fix: unknown === "sshkey" ? "Give the key to ssh-agent instead." : undefined,
    });
  }
  return {
    kind: "git",
    url,
    ref: parameters.getAll("ref").find(Boolean),
    subfolder: inside(posix.join(below, subfolder)),
  };
}

/** Splits `base//subfolder?query`. */
export function splitSource(source: string): { base: string; subfolder: string; query: string } {
  const [, base = "", subfolder = "", query = ""] =
    /^((?:\w+:\/\/)?[^?]*?)(?:\/\/([^?]*))?(?:\?(.*))?$/s.exec(source) ?? [];
  return { base, subfolder, query };
}

/** A subfolder in its plainest spelling, provided that it stays inside the source. */
export function inside(subfolder: string): string {
  const path = posix.join(".", subfolder).replace(/\/$/, "");
  if (path.split(/[/\\]/).includes("..")) {
    throw new UserError("invalid-argument", {
      message: `The subfolder ${JSON.stringify(subfolder)} leaves the repository.`,
    });
  }
  return path === "." ? "" : path;
}

/** With no credentials. */
export function formatGit({ url, subfolder, ref }: GitAddress): string {
  return `git::${withoutCredentials(url)}${subfolder && `//${subfolder}`}${ref ? `?ref=${ref}` : ""}`;
}

/** In a malformed URL, anything before an @ may be a password. */
export function quoteMalformed(source: string): string {
  return JSON.stringify(displayUrl(source.replace(/(^|:\/\/).*@/s, "$1")));
}
