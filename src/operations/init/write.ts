import { lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** A link that leads nowhere counts too: writing through it would make a file elsewhere. */
export function isTaken(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/** Creates all of these new files and then runs `finish`, or leaves none of them behind. */
export function createAll(files: ReadonlyMap<string, string>, finish: () => void): void {
  const made: string[] = [];
  try {
    for (const [file, text] of files) {
      const folder = mkdirSync(dirname(file), { recursive: true });
      if (folder !== undefined) made.push(folder);
      writeFileSync(file, text, { flag: "wx" });
      made.push(file);
    }
    finish();
  } catch (error) {
    for (const path of made) rmSync(path, { recursive: true, force: true });
    throw error;
  }
}
