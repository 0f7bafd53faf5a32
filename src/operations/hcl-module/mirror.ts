import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { stackName } from "../../aws/base/names";
import { describeModule } from "../../aws/portable/readme";
import type { Stage } from "../../mirror/site/model";
import { STAND_INS, standInRegion } from "../../mirror/site/portable";
import { UserError } from "../../support/errors";
import { isWithin } from "../../support/files";
import { hints } from "../../support/hints";
import { makeScratch } from "../../support/scratch";
import { appsAround } from "../../toolkit/app-folders";
import type { ExportResult } from "../../toolkit/hcl/export";
import { physical } from "../../toolkit/hcl/paths";
import { moduleName } from "../../toolkit/hcl/reusable";
import type { ReadmeOptions } from "../../toolkit/hcl/reusable/readme";
import { readManifest, STACK_FILE, type SynthesizedStack } from "../../toolkit/terraform/manifest";
import {
  defaultSiteFile,
  openProject,
  type Project,
  type StageOptions,
  synthesizePortable,
} from "../project";
import { choose, isStackFolder, type Owner } from "./stacks";

type MirrorOptions = StageOptions & Record<"from" | "out", string>;

/** Exports a mirror's stacks from their portable form, and reports as if from the real ones. */
export async function asMirror(
  owner: Owner,
  real: readonly SynthesizedStack[],
  options: MirrorOptions,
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

/** The project that wrote these stacks: the one around them, or else the one here. */
async function projectOf(
  { site, stage: name }: Owner,
  options: MirrorOptions,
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
