import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { appsAround, hasApp } from "../toolkit/app-folders";
import { formatProblem, type Problem, UserError } from "../support/errors";
import { hints } from "../support/hints";
import { withLock, isLockFile } from "../support/lock";
import { withScratch } from "../support/scratch";
import { interrupted } from "../support/signals";
import type { Site, Stage } from "../mirror/site/model";
import { sitesReadBy } from "../mirror/site/loaded-files";
import { PORTABLE_STAGE, portableStage } from "../mirror/site/portable";
import type { Io } from "../toolkit/plan/events";
import { copyInPlace } from "../toolkit/terraform/copy";

export interface ProjectOptions {
  /** Holds `cdktf.json`, `site.yaml` or both. Without it, the working directory. */
  readonly cwd?: string;
  /** The site file. A project's app still runs, and is told of the file in `MIRRORFORM_SITE`. */
  readonly site?: string;
  /** Needed when there are several. */
  readonly stage?: string;
}

export interface StageOptions extends ProjectOptions, Io {
  /** @internal Takes the warnings about the project's files. Without it, each is a `message` event. */
  readonly onWarnings?: (warnings: readonly Problem[]) => void;
}

export interface AppOptions extends StageOptions {
  /** Only these apps, or stacks of your own. Without it, the whole stage. */
  readonly apps?: readonly string[];
}

/** Where stacks come from: an app of the user's, which need not have a site, or a site alone. */
export type Project =
  | {
      readonly kind: "app";
      readonly cwd: string;
      readonly output: string;
      readonly site?: Site;
      /** Whether the user named the site file, which an app need not heed. */
      readonly isSiteNamed: boolean;
    }
  | { readonly kind: "site"; readonly site: Site };

export function defaultSiteFile(): string {
  const named = process.env.MIRRORFORM_SITE;
  return named === undefined || named === "" ? "site.yaml" : named;
}

export function siteFileOf({ cwd, site = defaultSiteFile() }: ProjectOptions): string {
  return cwd === undefined ? site : resolve(cwd, site);
}

/** Finds the project that a command works on, and passes on its site's warnings. */
export async function openProject(options: StageOptions): Promise<Project> {
  if (options.signal?.aborted) throw interrupted();
  const project = await findProject(options);
  // An app prints its site's warnings itself.
  if (project.kind === "site") warn(options, project.site.warnings);
  return project;
}

export function warn({ onWarnings, onEvent }: StageOptions, warnings: readonly Problem[]): void {
  if (onWarnings) return onWarnings(warnings);
  for (const warning of warnings)
    onEvent?.({ type: "message", level: "warning", text: formatProblem(warning, "warning") });
}

async function findProject({ cwd, site }: ProjectOptions): Promise<Project> {
  const file = siteFileOf({ cwd, site });
  const isSiteNamed = site !== undefined || defaultSiteFile() !== "site.yaml";
  const hasSite = isSiteNamed || existsSync(file);
  const folder = [hasSite && projectAround(resolve(file)), resolve(cwd ?? ".")].find(
    (each) => each && hasApp(each),
  );

  if (folder) {
    const ownSite = hasSite ? await readSite(file) : undefined;
    const { readJson } = await import("../support/json");
    const output = resolve(folder, readJson(join(folder, "cdktf.json")).get("output")?.string ?? "cdktf.out");
    return { kind: "app", cwd: folder, output, site: ownSite, isSiteNamed };
  }
  if (hasSite) return { kind: "site", site: await readSite(file) };
  throw new UserError("not-found", {
    message: "There is no such file, and no cdktf.json beside it.",
    fix: `Run this in a project's folder, name a site file with ${hints().option("site")}, or start one with mirrorform init.`,
    at: { file },
  });
}

/**
 * The project that a site file lies in, from wherever it is named: without that project's `main.ts`, an apply would
 * delete what it adds. Above the file's own folder, only an app that depends on mirrorform counts.
 */
function projectAround(file: string): string | undefined {
  const own = dirname(file);
  return appsAround(own).find((folder) => folder === own || dependsOnUs(join(folder, "package.json")));
}

function dependsOnUs(packageFile: string): boolean {
  if (!existsSync(packageFile)) return false;
  const { dependencies, devDependencies } = JSON.parse(readFileSync(packageFile, "utf8")) as Record<
    string,
    object | undefined
  >;
  return "mirrorform" in { ...dependencies, ...devDependencies };
}

/** Writes the usual `cdktf.out` layout. `only` spares the work on other stages, which an app builds regardless. */
export function synthesizeProject(project: Project, outdir: string, only?: Stage): Promise<void> {
  const run = (): Promise<void> => write(project, outdir, only);
  return project.kind === "app" ? withLock(outdir, run) : run();
}

/**
 * Synthesizes for as long as `work` takes, into a folder that no other command writes. An app's local state and
 * modules may lie at paths that lead from its own output folder, so it writes there, and `work` gets a copy.
 */
export function withSynthesized<T>(
  project: Project,
  only: Stage | undefined,
  work: (outdir: string, origin?: string) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  return withScratch(async (scratch) => {
    if (project.kind === "site") {
      await write(project, scratch, only);
      return work(scratch);
    }
    const { output } = project;
    const writeAndCopy = async (): Promise<string> => {
      await write(project, output);
      return copyInPlace(realpathSync(output), realpathSync(scratch), (name) => !isLockFile(name));
    };
    return work(await withLock(output, writeAndCopy, signal), output);
  });
}

/** Writes the stacks with one stage in the form that a module is exported from. */
export function synthesizePortable(project: Project, outdir: string, stage: Stage): Promise<void> {
  return write(project, outdir, portableStage(stage), { [PORTABLE_STAGE]: stage.name });
}

async function write(project: Project, outdir: string, only?: Stage, more = {}): Promise<void> {
  if (project.kind === "site") {
    await synthesizeStages(only ? [only] : project.site.stages, outdir);
    return;
  }
  const { runApp } = await import("../toolkit/engine/app");
  const { cwd, site, isSiteNamed } = project;
  const told = site && { MIRRORFORM_SITE: resolve(site.file), ...more };
  const run = (env = {}): Promise<void> => runApp({ cwd, outdir: resolve(outdir), env: { ...told, ...env } });
  if (!site || !isSiteNamed) return run();
  const read = await sitesReadBy(run);
  if (read.length > 0 && !read.includes(realpathSync(site.file))) {
    throw new UserError("invalid-argument", {
      at: { file: join(cwd, "cdktf.json") },
      message: `This app loads ${read.join(" and ")}, and not ${site.file}.`,
      fix: 'In main.ts, write loadSite(process.env.MIRRORFORM_SITE ?? "site.yaml").',
    });
  }
}

async function synthesizeStages(stages: readonly Stage[], outdir: string): Promise<void> {
  const { synthesize } = await import("../aws/base/synthesize");
  const { addStage } = await import("../../stacks/stage");
  await synthesize((app) => {
    for (const stage of stages) addStage(app, stage);
  }, outdir);
}

async function readSite(file: string): Promise<Site> {
  const { loadSite } = await import("../mirror/site/load");
  return loadSite(file);
}
