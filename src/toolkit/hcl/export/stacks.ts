import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UserError } from "../../../support/errors";
import { isWithin } from "../../../support/files";
import { hints } from "../../../support/hints";
import { MANIFEST_FILE, readManifest, STACK_FILE } from "../../terraform/manifest";
import { physical } from "../paths";

interface Folders {
  /** One stack's folder, or a whole `cdktf.out`. */
  readonly from: string;
  readonly out: string;
}

export interface FoundStack {
  readonly name: string;
  /** The folder that holds `cdk.tf.json`. */
  readonly source: string;
  /** The folder that holds the HCL. */
  readonly folder: string;
  /** The names of the stacks that the manifest says it needs. */
  readonly dependencies: readonly string[];
}

export function findStacks({ from, out }: Folders): FoundStack[] {
  if (existsSync(join(from, STACK_FILE)))
    return [{ name: basename(physical(from)), source: from, folder: out, dependencies: [] }];
  if (existsSync(join(from, MANIFEST_FILE)))
    return readManifest(from).map(({ name, folder, dependencies }) => ({
      name,
      dependencies,
      source: folder,
      folder: join(out, name),
    }));
  const stats = statSync(from, { throwIfNoEntry: false });
  throw new UserError("invalid-file", {
    at: { file: from },
    message: stats?.isDirectory()
      ? `This folder has no ${STACK_FILE} or ${MANIFEST_FILE}.`
      : stats
        ? "This is a file, not a folder."
        : "There is no such folder.",
    fix: "Run cdktf synth, then name cdktf.out or one of the folders in cdktf.out/stacks.",
  });
}

/** Refuses an `out` among the stacks: HCL beside the JSON would declare everything twice, and cdktf deletes it. */
export function refuseOverlap({ from, out }: Folders, stacks: readonly FoundStack[]): void {
  if (statSync(out, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new UserError("invalid-argument", {
      at: { file: out },
      message: `${hints().option("out")} must be a folder.`,
    });
  const inputs = stacks.map(({ source }) => physical(source === from ? source : dirname(source)));
  const overlaps = ({ folder }: FoundStack): boolean =>
    inputs.some((input) => isWithin(input, physical(folder)));
  if (physical(out) === physical(from) || stacks.some(overlaps))
    throw new UserError("invalid-argument", {
      at: { file: out },
      message: "The export would land among the stacks that it is made from.",
      fix: `Give ${hints().option("out")} a folder outside ${from}.`,
    });
}
