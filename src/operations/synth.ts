import { relative } from "node:path";
import { selectStage } from "../mirror/site/select-stage";
import { readManifest } from "../toolkit/terraform/manifest";
import { openProject, type StageOptions, synthesizeProject } from "./project";

export interface SynthOptions extends StageOptions {
  /** Without it, the output folder of `cdktf.json`, or `cdktf.out`. */
  readonly out?: string;
}

/** Writes the project's stacks as Terraform JSON, and returns their names. */
export async function synth(options: SynthOptions): Promise<{ out: string; stacks: string[] }> {
  const project = await openProject(options);
  const { stage, out = project.kind === "app" ? relative(".", project.output) : "cdktf.out" } = options;
  const only = project.site && stage !== undefined ? selectStage(project.site, stage) : undefined;
  await synthesizeProject(project, out, only);
  return { out, stacks: readManifest(out).map(({ name }) => name) };
}
