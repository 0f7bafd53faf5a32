import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { quote } from "shell-quote";
import { writeAtomic } from "./files";

/** The absolute path of the first executable file of that name on a search path. */
export function findProgram(name: string, searchPath = process.env.PATH ?? ""): string | undefined {
  return searchPath
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(folder, name))
    .find(isExecutable);
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Writes a script that becomes `command`, followed by the script's own arguments. */
export function writeLauncher(file: string, command: readonly string[]): void {
  writeAtomic(file, `#!/bin/sh\nexec ${quote(command)} "$@"\n`, 0o755);
}
