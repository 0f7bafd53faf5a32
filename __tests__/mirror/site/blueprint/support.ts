import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UserError } from "../../../../src/support/errors";
import { loadSite } from "../../../../src/mirror/site/load";
import { folderWith } from "../../../helpers/folders";

export const emptyCache = () => (process.env.MIRRORFORM_CACHE = folderWith());

/** A git repository named `name`, whose first release is `v1`. */
export function repository(files: Record<string, string>, name = "platform") {
  const folder = join(folderWith({ [`${name}/.keep`]: "" }), name);
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"];
  const git = (...args) =>
    execFileSync("git", [...identity, ...args], { cwd: folder, stdio: "pipe" }).toString();
  const release = (tag: string, changed: Record<string, string>) => {
    for (const [path, text] of Object.entries(changed)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    git("add", ".");
    git("commit", "-m", tag);
    git("tag", "-fam", tag, tag);
    return git("rev-parse", "HEAD").trim();
  };
  git("init", "-b", "main");
  return { folder, git, release, commit: release("v1", files), url: `git::file://${folder}` };
}

/** `extra` starts on line 1, so that places are easy to count. */
export const siteText = (extra: string, source = "./base.yaml") =>
  [
    extra,
    ...[
      `extends: ${source}`,
      "name: test",
      'account: "123456789012"',
      "region: eu-central-1",
      "stages: { dev: }",
    ].filter((line) => !`\n${extra}`.includes(`\n${line.split(":")[0]}:`)),
    "",
  ].join("\n");

/** A site beside its blueprint `base.yaml`. */
export function siteOver(base: string, extra: string, others: Record<string, string> = {}) {
  return join(folderWith({ "base.yaml": base, "site.yaml": siteText(extra), ...others }), "site.yaml");
}

/** Why a site is refused, with paths from its folder. Empty when it loads. */
export function refusal(file: string, work: () => unknown = () => loadSite(file)) {
  try {
    work();
    return "";
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return error.message.replaceAll(file.slice(0, -basename(file).length), "");
  }
}
