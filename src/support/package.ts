import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

// The sources run from src/ and from the bundles in dist/, so the distance to the root differs.
function findRoot(folder: string): string {
  return existsSync(join(folder, "package.json")) ? folder : findRoot(dirname(folder));
}

const root = findRoot(__dirname);

/** The absolute path of a file that ships with mirrorform, such as a module or a template. */
export function packagePath(...segments: string[]): string {
  return join(root, ...segments);
}
