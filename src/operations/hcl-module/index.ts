import type { ExportResult } from "../../toolkit/hcl/export";
import { findStacks, refuseOverlap } from "../../toolkit/hcl/export/stacks";
import { exportModule } from "../../toolkit/hcl/reusable";
import type { ReadmeOptions } from "../../toolkit/hcl/reusable/readme";
import { readManifest, type SynthesizedStack } from "../../toolkit/terraform/manifest";
import { type StageOptions, warn } from "../project";
import { asMirror } from "./mirror";
import { asParts, choose, isStackFolder } from "./stacks";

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
