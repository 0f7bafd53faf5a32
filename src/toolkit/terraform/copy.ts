import { chmodSync, cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { tryListFolder } from "../../support/files";

/** What `init` installed can be gigabytes, and a copy gets its own. */
const isOwn = (path: string): boolean => basename(path) !== ".terraform";

/**
 * Copies the chosen entries of a folder to the same path below `root`, among links to its neighbours so that
 * `../` finds them. Returns the copy.
 */
export function copyInPlace(
  folder: string,
  root: string,
  isWanted: (name: string) => boolean = () => true,
): string {
  const copy = join(root, folder);
  mkdirSync(copy, { recursive: true });
  for (const name of readdirSync(folder).filter(isWanted))
    cpSync(join(folder, name), join(copy, name), { recursive: true, filter: isOwn });
  for (const entry of readdirSync(copy, { withFileTypes: true, recursive: true }))
    if (entry.isDirectory()) chmodSync(join(entry.parentPath, entry.name), 0o700);
  for (let child = folder; child !== dirname(child); child = dirname(child)) {
    const parent = dirname(child);
    // A folder may be passed through and yet not be listed.
    for (const { name } of tryListFolder(parent).filter((entry) => entry.name !== basename(child)))
      symlinkSync(join(parent, name), join(root, parent, name));
  }
  return copy;
}
