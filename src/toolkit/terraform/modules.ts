import { join, resolve } from "node:path";
import { readIfExists } from "../../support/files";

/** Returns the absolute folders of an initialized configuration's modules, its own included. */
export function moduleFolders(cwd: string): string[] {
  const text = readIfExists(join(cwd, ".terraform", "modules", "modules.json"));
  if (text === undefined) return [cwd];
  const { Modules } = JSON.parse(text) as { Modules: { Dir: string }[] };
  return Modules.map(({ Dir }) => resolve(cwd, Dir));
}
