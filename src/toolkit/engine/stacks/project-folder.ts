import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { appsAround } from "../../app-folders";
import { askGit, firstCommit } from "../../../support/git";
import { sha256 } from "../../../support/hash";
import { readJson } from "../../../support/json";
import type { SynthesizedStack } from "../../terraform/manifest";
import { workFolder } from "../../../support/work-folder";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** Returns the folder that the app wrote a stack to, where cdktf would run Terraform. */
export function realFolderOf({ origin, folder }: SynthesizedStack): string {
  return resolve(origin ?? folder);
}

/** Returns the nearest folder above a stack's that has a `cdktf.json`. Stacks synthesized without a project have none. */
export function projectFolderOf(stack: SynthesizedStack): string | undefined {
  return appsAround(realFolderOf(stack))[0];
}

export function workFolderOf(stack: SynthesizedStack): string {
  return workFolder(projectFolderOf(stack));
}

/** Makes a folder for files that hold secrets. Git ignores it, whatever the project's own rules are. */
export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const rules = join(folder, ".gitignore");
  if (!existsSync(rules)) writeFileSync(rules, "*\n");
}

/** Returns a name for the stack's app among those that share a work folder. It stays when the two are moved together. */
export function appKey(stack: SynthesizedStack): string {
  const app = projectFolderOf(stack) ?? dirname(realFolderOf(stack));
  return sha256(relative(workFolderOf(stack), app)).slice(0, 12);
}

/** Returns what all clones of a project share: the id that `cdktf init` gave it, or its place in its git repository. */
export async function projectIdentity(stack: SynthesizedStack): Promise<string | undefined> {
  const cwd = projectFolderOf(stack);
  if (!cwd) return undefined;
  const id = readJson(join(cwd, "cdktf.json")).get("projectId")?.string ?? "";
  if (UUID.test(id)) return id;
  const options = { cwd, timeout: 10_000 };
  const commit = await firstCommit(options);
  if (!commit) return undefined;
  return sha256(`${commit} ${await askGit(["rev-parse", "--show-prefix"], options)}`).slice(0, 32);
}
