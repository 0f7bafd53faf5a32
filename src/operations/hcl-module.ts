import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { stackName } from "../aws/base/names";
import { describeModule } from "../aws/portable/readme";
import type { Stage } from "../mirror/site/model";
import { STAND_INS, standInRegion } from "../mirror/site/portable";
import { UserError } from "../support/errors";
import { isWithin } from "../support/files";
import { hints } from "../support/hints";
import { readJson } from "../support/json";
import { makeScratch } from "../support/scratch";
import { appsAround } from "../toolkit/app-folders";
import { inDependencyOrder } from "../toolkit/engine/stacks/graph";
import { stacksOfStage } from "../toolkit/engine/stacks/stages";
import { link } from "../toolkit/engine/stacks/upstream";
import type { ExportResult } from "../toolkit/hcl/export";
import { findStacks, refuseOverlap } from "../toolkit/hcl/export/stacks";
import { blocksOf, property } from "../toolkit/hcl/json-blocks";
import { freeName, physical } from "../toolkit/hcl/paths";
import { exportModule, moduleName, type ModuleStack, snakeCase } from "../toolkit/hcl/reusable";
import type { ReadmeOptions } from "../toolkit/hcl/reusable/readme";
import { readManifest, STACK_FILE, type SynthesizedStack } from "../toolkit/terraform/manifest";
import {
  defaultSiteFile,
  openProject,
  type Project,
  type StageOptions,
  synthesizePortable,
  warn,
} from "./project";

export interface HclModuleOptions extends StageOptions {
  /** One stack's folder, or a whole `cdktf.out`. */
  readonly from: string;
  readonly out: string;
  /** The values that become variables, by the name of each. */
  readonly variable?: Readonly<Record<string, string>>;
  /** Descriptions of variables, by name. */
  readonly describe?: Readonly<Record<string, string>>;
  /** The stacks' own AWS account, where their provider doesn't say. */
  readonly account?: string;
}

/** A stack of a mirror says so in its provider's tags. */
interface Owner {
  readonly site: string;
  readonly stage: string;
  readonly part: string;
}

const isStackFolder = (folder: string): boolean => existsSync(join(folder, STACK_FILE));

/** Writes one stack, or a stage's stacks together, as a module. */
export async function hclModule(options: HclModuleOptions): Promise<ExportResult> {
  const { from, out, account, signal } = options;
  const found = findStacks({ from, out });
  refuseOverlap({ from, out }, found);
  const literals = Object.entries(options.variable ?? {}).map(([name, value]) => ({ name, value }));
  const isOneStack = isStackFolder(from);
  const all = isOneStack
    ? found.map(({ name, source }) => ({ name, folder: source, dependencies: [] }))
    : readManifest(from);
  const { stacks, owner } = choose(all, isOneStack ? undefined : options.stage);

  const write = (chosen: readonly SynthesizedStack[], readme: ReadmeOptions = {}): Promise<ExportResult> =>
    exportModule({
      stacks: asParts(chosen, owner?.stage ?? options.stage),
      out,
      literals,
      descriptions: options.describe,
      account,
      signal,
      keepsNames: owner !== undefined,
      ...readme,
    });
  const result = owner ? await asMirror(owner, stacks, options, write) : await write(stacks);
  warn(options, result.warnings);
  return result;
}

/** Exports a mirror's stacks from their portable form, and reports as if from the real ones. */
async function asMirror(
  owner: Owner,
  real: readonly SynthesizedStack[],
  options: HclModuleOptions,
  write: (stacks: readonly SynthesizedStack[], readme?: ReadmeOptions) => Promise<ExportResult>,
): Promise<ExportResult> {
  const { project, stage } = await projectOf(owner, options);
  // Beside the app's own output, since a path to a local module leads from there.
  const scratch = makeScratch(project.kind === "app" ? dirname(project.output) : undefined);
  try {
    await synthesizePortable(project, scratch, stage);
    const isOneStack = isStackFolder(options.from);
    const stacks = choose(readManifest(scratch), stage.name).stacks.filter(
      ({ name }) => !isOneStack || name === stackName(stage, owner.part),
    );
    refuseStandIns(stacks, stage);
    const result = await write(stacks, isOneStack ? {} : describeModule(stage, moduleName(options.out)));

    const inReal = (path: string): string => {
      const stack = stacks.find(({ folder }) => isWithin(folder, path));
      const folder = real.find(({ name }) => name === stack?.name)?.folder ?? options.from;
      return stack ? join(folder, relative(stack.folder, path)) : path;
    };
    return {
      ...result,
      stacks: result.stacks.map((each) => ({ ...each, source: inReal(each.source) })),
      warnings: result.warnings.map((each) => ({ ...each, at: each.at && { file: inReal(each.at.file) } })),
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function ownerOf({ folder }: SynthesizedStack): Owner | undefined {
  const [provider] = blocksOf(readJson(join(folder, STACK_FILE)), "provider", 1).filter(
    ({ labels }) => labels[0] === "aws",
  );
  const [defaults] = provider ? blocksOf(provider.body, "default_tags", 0) : [];
  const tags = defaults && property(defaults.body, "tags");
  const [site, stage, part] = ["site", "stage", "stack"].map((key) => tags?.get(`mirrorform:${key}`)?.string);
  return site && stage && part ? { site, stage, part } : undefined;
}

/** The stacks of the stage, or all, without our state stack: a module's state is its caller's. */
function choose(
  all: readonly SynthesizedStack[],
  stage: string | undefined,
): { stacks: SynthesizedStack[]; owner?: Owner } {
  const names =
    stage === undefined
      ? undefined
      : stacksOfStage(
          all.map(({ name }) => name),
          stage,
        );
  const chosen = all
    .filter(({ name }) => names?.includes(name) ?? true)
    .map((stack) => ({ stack, owner: ownerOf(stack) }));
  const stages = [...new Set(chosen.flatMap(({ owner }) => owner?.stage ?? []))];
  if (stages.length > 1)
    throw new UserError("invalid-argument", {
      message: `A module is made of one stage, and this app has several: ${stages.join(", ")}.`,
      fix: `Choose one with ${hints().option("stage")}.`,
    });
  const kept = chosen.filter(({ owner }) => owner?.part !== "state");
  if (kept.length === 0)
    throw new UserError("invalid-argument", {
      message: "This stack holds the state of the others, and a module's state is its caller's.",
      fix: "Call mirrorform's modules/state-backend instead.",
    });
  return { stacks: kept.map(({ stack }) => stack), owner: kept.find(({ owner }) => owner)?.owner };
}

function asParts(stacks: readonly SynthesizedStack[], stage: string | undefined): ModuleStack[] {
  const isInside = (name: string): boolean => stacks.some((stack) => stack.name === name);
  const linked = link(stacks).map((stack) => ({
    ...stack,
    dependencies: stack.dependencies.filter(isInside),
  }));
  const taken = new Set<string>();
  return inDependencyOrder(linked).map(({ name, folder, dependencies, remoteStates }) => {
    const short = stage === undefined ? name : `_${snakeCase(name)}_`.replace(`_${snakeCase(stage)}_`, "_");
    const part = freeName(snakeCase(short === "_" ? name : short), (each) => taken.has(each));
    taken.add(part);
    const reads = remoteStates.flatMap(({ source, from: [read], isCertain }) =>
      isCertain && read ? [[source, read] as const] : [],
    );
    return { name, part, folder, dependencies, reads: new Map(reads) };
  });
}

/** The project that wrote these stacks: the one around them, or else the one here. */
async function projectOf(
  { site, stage: name }: Owner,
  options: HclModuleOptions,
): Promise<{ project: Project; stage: Stage }> {
  const from = physical(options.from);
  const isNamed = options.site !== undefined || defaultSiteFile() !== "site.yaml";
  const around = [...appsAround(from).slice(0, 1), dirname(from)].find((each) =>
    existsSync(join(each, "site.yaml")),
  );
  const cwd = isNamed ? options.cwd : (around ?? options.cwd);
  const missing = new UserError("not-found", {
    at: { file: options.from },
    message: `These are stacks of the mirror ${site}/${name}. Its module is made from its site file, and that is not the one here.`,
    fix: `Name it with ${hints().option("site")}.`,
  });
  const project = await openProject({ ...options, cwd }).catch((error: unknown) => {
    throw error instanceof UserError && error.code === "not-found" && !isNamed ? missing : error;
  });
  const stage =
    project.site?.name === site ? project.site.stages.find((each) => each.name === name) : undefined;
  if (!stage) throw missing;
  return { project, stage };
}

/** Only text in a stack's JSON can become a variable. */
function refuseStandIns(stacks: readonly SynthesizedStack[], stage: Stage): void {
  const standIns = [...Object.values(STAND_INS), standInRegion(stage)];
  for (const { name, folder } of stacks)
    for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" }).map((each) =>
      join(folder, each),
    )) {
      if (basename(path) === STACK_FILE || !statSync(path).isFile()) continue;
      const content = readFileSync(path);
      if (!standIns.some((standIn) => content.includes(standIn))) continue;
      throw new UserError("unsupported", {
        message: `The file ${relative(folder, path)} of ${name} holds the site's name, account, region or domain, which a module takes from its caller.`,
        fix: "Pass that value to the resource as an argument.",
      });
    }
}
