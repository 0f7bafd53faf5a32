// Keeps the files that an apply writes in its private copy of a stack, such as a generated key.
import { cpSync, existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { isWithin } from "../../../support/files";
import { sha256 } from "../../../support/hash";
import type { SynthesizedStack } from "../../terraform/manifest";
import { moduleFolders } from "../../terraform/modules";
import { stateLocation } from "../aws/settings";
import { isSource } from "../stacks/configuration";
import { changedPaths, MODULES, readEntry, type Snapshot, takeSnapshot, writeEntry } from "./file-changes";
import { appKey, makePrivateFolder, realFolderOf, workFolderOf } from "../stacks/project-folder";

/** Where a stack's written files go. Each path is absolute. */
export interface Destinations {
  /** The stack's real folder. An isolated run writes nothing there. */
  readonly real?: string;
  /** Takes the files of modules, since each synthesis or download makes a module's folder anew. */
  readonly store: string;
  /** The store takes the stack's other files too, since its real folder may not last. */
  readonly storesAll: boolean;
}

export function destinationsOf(stack: SynthesizedStack): Destinations {
  const folder = realFolderOf(stack);
  const location = stateLocation(stack);
  // Stacks that have no project get another folder in each run, so only their states tell them apart.
  const app =
    !stack.origin && location.type === "s3"
      ? sha256(location.bucket + location.key).slice(0, 12)
      : appKey(stack);
  const store = join(workFolderOf(stack), "files", app, stack.name);
  if (stack.isolation) return { store, storesAll: true };
  return { store, storesAll: !stack.origin, real: existsSync(folder) ? realpathSync(folder) : folder };
}

/** Applies to the destinations each write and deletion made in a workspace since `before`. */
export function keepWrittenFiles(root: string, cwd: string, before: Snapshot, to: Destinations): void {
  const stored = moduleFolders(cwd).filter(
    (folder) => isWithin(cwd, folder) && (to.storesAll || folder !== cwd),
  );
  for (const path of changedPaths(before, takeSnapshot(root, cwd))) {
    const file = join(cwd, path);
    const isTerraforms = !path.includes(sep) && (!isSource(path) || path.startsWith(".terraform"));
    if (isTerraforms || dirname(file) === root) continue;
    const entry = readEntry(file);
    const isDownloaded = path.startsWith(MODULES + sep);
    if (to.real && !isDownloaded) writeEntry(resolve(to.real, path), entry);
    if (isDownloaded || stored.some((folder) => isWithin(folder, file))) {
      makePrivateFolder(dirname(to.store));
      writeEntry(join(to.store, path), entry);
    }
  }
}

/** Adds the stored files that an initialized workspace lacks, or Terraform would make them again. */
export function restoreKeptFiles(stack: SynthesizedStack, cwd: string): void {
  const { store } = destinationsOf(stack);
  if (existsSync(store)) cpSync(store, cwd, { recursive: true, verbatimSymlinks: true, force: false });
}
