import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** The absolute folders of an initialized configuration's modules, its own included. */
export function moduleFolders(cwd: string): string[] {
  const file = join(cwd, ".terraform", "modules", "modules.json");
  if (!existsSync(file)) return [cwd];
  const { Modules } = JSON.parse(readFileSync(file, "utf8")) as { Modules: { Dir: string }[] };
  return Modules.map(({ Dir }) => resolve(cwd, Dir));
}
