import { existsSync } from "node:fs";
import { join } from "node:path";
import { readJson } from "../../support/json";

export const STACK_FILE = "cdk.tf.json";
export const MANIFEST_FILE = "manifest.json";

/**
 * Keeps a run apart from the real deployment. The project's own states, files and provider lock are left alone, and a
 * backend that is neither S3 nor local is refused. Whoever sets it must point the environment at a stand-in for AWS.
 */
export interface Isolation {
  /** Takes local states and scratch copies. */
  readonly folder: string;
  /** What messages call it. */
  readonly name: string;
}

export interface SynthesizedStack {
  readonly name: string;
  /** Where Terraform runs. It holds the stack's `cdk.tf.json`. */
  readonly folder: string;
  /** Where the app wrote it, and where its local state lies, if `folder` is a copy. */
  readonly origin?: string;
  /** The names of the stacks that must be deployed first. */
  readonly dependencies: readonly string[];
  readonly isolation?: Isolation;
}

/** Reads the stacks of any CDKTF app's output folder, or of a copy of the folder `origin`. */
export function readManifest(outdir: string, origin?: string): SynthesizedStack[] {
  const manifest = readJson(join(outdir, MANIFEST_FILE));
  const stacks = manifest.get("stacks")?.entries ?? [];
  if (stacks.length === 0) throw manifest.error("The manifest lists no stacks.", "Run cdktf synth first.");
  return stacks.map(([name, stack]) => {
    if (/^\.*$|[/\\\0]/.test(name)) throw stack.error("A stack's name must be usable as a folder's name.");
    const directory = stack.get("workingDirectory")?.string;
    if (directory === undefined) throw stack.error("The stack has no workingDirectory.");
    const folder = join(outdir, directory);
    if (!existsSync(join(folder, STACK_FILE)))
      throw stack.error(`${join(folder, STACK_FILE)} is missing.`, "Run cdktf synth again, without --hcl.");
    const dependencies = stack.get("dependencies")?.items.flatMap((item) => item.string ?? []) ?? [];
    return { name, folder, dependencies, ...(origin && { origin: join(origin, directory) }) };
  });
}
