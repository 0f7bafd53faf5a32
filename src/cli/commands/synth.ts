import { relative } from "node:path";
import type { Command } from "commander";
import { jsonOption, siteOption } from "../options";
import { printResult } from "../output";
import { openProject, type TargetFlags } from "../target";

export function register(program: Command): void {
  program
    .command("synth")
    .description("write the project's stacks as Terraform JSON, in the usual cdktf.out layout")
    .addOption(siteOption())
    .option("--stage <name>", "only this stage, unless the project's own app builds more")
    .option("--out <dir>", "the output folder (default: the output of cdktf.json, or cdktf.out)")
    .addOption(jsonOption())
    .action(async (flags: TargetFlags & { out?: string; json?: boolean }) => {
      const project = await openProject(flags);
      const { synthesizeProject } = await import("../../operations/project");
      const { selectStage } = await import("../../mirror/site/stages");
      const { readManifest } = await import("../../toolkit/terraform/manifest");
      const only =
        project.site && flags.stage !== undefined ? selectStage(project.site, flags.stage) : undefined;
      const out = flags.out ?? (project.kind === "app" ? relative(".", project.output) : "cdktf.out");
      await synthesizeProject(project, out, only);
      const stacks = readManifest(out).map(({ name }) => name);
      printResult(flags, { out, stacks }, `Wrote ${stacks.length} stacks to ${out}: ${stacks.join(", ")}`);
    });
}
