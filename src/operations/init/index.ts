import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type Problem, UserError } from "../../support/errors";
import { isWithin, rewrite } from "../../support/files";
import { readJson } from "../../support/json";
import { loadSite } from "../../mirror/site/load";
import { type Answers, type Ask, gatherAnswers, renderSite, siteOf } from "./answers";
import { originOfPackage } from "./origin";
import { appCommand, completedPackageFile, newPackageFile, versionIn } from "./package-file";
import { pipelineFiles, releaseOrder } from "./pipeline";
import { repositoryOf } from "./repository";
import { render } from "./template";
import { createAll, isTaken } from "./write";

export interface InitOptions {
  /** Used only when there is no site file yet. */
  readonly answers: Partial<Answers>;
  readonly workflow?: boolean;
  /** The branch that is released. Without it, the repository's default. */
  readonly branch?: string;
  /** Without it, every open question takes its default. */
  readonly ask?: Ask;
}

/** Paths lead from the working directory. */
export interface InitResult {
  readonly created: string[];
  readonly updated: string[];
  readonly kept: string[];
  /** In the order of release. */
  readonly stages: string[];
  readonly workflow: boolean;
  readonly warnings: Problem[];
}

const shown = (path: string): string => relative(".", path);

/** Adds to a folder what it lacks to be a project. Nothing is written until all of it is known to be good. */
export async function initProject(directory: string, options: InitOptions): Promise<InitResult> {
  const folder = existsSync(directory) ? realpathSync(directory) : resolve(directory);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new UserError("invalid-argument", {
      message: "This is a file.",
      fix: "Name a folder.",
      at: { file: directory },
    });
  const [siteFile, packageFile] = [join(folder, "site.yaml"), join(folder, "package.json")];
  const origin = originOfPackage(folder);
  const manifest = isTaken(packageFile) ? readJson(shown(packageFile)) : undefined;
  const completed = manifest && completedPackageFile(manifest, origin);

  const answers = isTaken(siteFile) ? undefined : await gatherAnswers(folder, options.answers, options.ask);
  const site = answers ? await siteOf(answers) : loadSite(shown(siteFile));
  const workflow = options.workflow ?? (await wantsWorkflow(options.ask));

  const files = new Map<string, string>();
  const add = (name: string, text: string): void => void files.set(join(folder, name), text);
  if (answers) add("site.yaml", renderSite(answers));
  // A cdktf.json of the user's names an app of the user's.
  const app = isTaken(join(folder, "cdktf.json")) ? [] : ["main.ts", "cdktf.json", "tsconfig.json"];
  const command = appCommand(manifest);
  for (const name of app) add(name, render(`project/${name}`, { name: site.name, command }));
  if (completed === undefined) add("package.json", newPackageFile(site.name, origin));
  add(".gitignore", render("project/gitignore"));

  const warnings: Problem[] = [];
  const unused = answers ? [] : Object.values<string | undefined>(options.answers).filter(Boolean);
  if (unused.length > 0)
    warnings.push({
      message: "It is kept as it is, so the flags that describe a site were not used.",
      at: { file: shown(siteFile) },
    });
  if (workflow) {
    const found = repositoryOf(folder);
    const repository = { ...found, branch: options.branch ?? found.branch };
    for (const [file, text] of pipelineFiles(site, folder, repository)) files.set(file, text);
    const declared = manifest && versionIn(manifest, "mirrorform");
    warnings.push(...outOfReach(declared ?? origin, folder, repository.root));
  }

  const kept = new Map([...files].filter(([file]) => isTaken(file)));
  const created = new Map([...files].filter(([file]) => !kept.has(file)));
  warnings.push(...[...kept].flatMap(([file, text]) => difference(file, text)));
  const isUpdated = completed !== undefined && completed !== readFileSync(packageFile, "utf8");
  createAll(created, () => {
    if (isUpdated) rewrite(packageFile, completed);
  });
  return {
    created: [...created.keys()].map(shown),
    updated: isUpdated ? [shown(packageFile)] : [],
    kept: [...(answers ? [] : [siteFile]), ...kept.keys()].map(shown),
    stages: releaseOrder(site).map(({ stage }) => stage.name),
    workflow,
    warnings,
  };
}

async function wantsWorkflow(ask?: Ask): Promise<boolean> {
  const answer = await ask?.("Release by pull request, with GitHub Actions?", "no", (text) =>
    /^(y|yes|n|no)$/i.test(text)
      ? Promise.resolve()
      : Promise.reject(new UserError("invalid-argument", { message: "Answer yes or no." })),
  );
  return /^y/i.test(answer ?? "");
}

function outOfReach(source: string, folder: string, root: string): Problem[] {
  const path = /^(?:git\+)?file:(.*)/.exec(source)?.[1];
  if (path === undefined || (!/^[/~]/.test(path) && isWithin(root, resolve(folder, path)))) return [];
  return [
    {
      message: `GitHub's runners can't install mirrorform from ${source}.`,
      fix: "Depend on a git URL, or on a tarball committed to the repository.",
      at: { file: shown(join(folder, "package.json")) },
    },
  ];
}

/** What the user should know of a file that stays although it isn't what would have been written. */
function difference(file: string, wanted: string): Problem[] {
  const isFile = statSync(file, { throwIfNoEntry: false })?.isFile();
  const lines = (text: string): string[] => text.trim().split(/\s*\n/);
  const present = lines(isFile ? readFileSync(file, "utf8") : "");
  const at = { file: shown(file) };
  if (file.endsWith(".gitignore")) {
    const bare = (pattern: string): string => pattern.replace(/^\/|\/$/g, "");
    const missing = lines(wanted).filter((pattern) => !present.map(bare).includes(bare(pattern)));
    return missing.length > 0
      ? [{ message: "It is kept as it is.", fix: `Add ${missing.join(" ")} to it.`, at }]
      : [];
  }
  if (present.join("\n") === lines(wanted).join("\n")) return [];
  return [
    {
      message: "It is kept, and differs from what init writes.",
      fix: "For a new one, move it away and run this again.",
      at,
    },
  ];
}
