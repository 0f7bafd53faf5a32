import { type Dirent, mkdirSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";

/** A file's text, or nothing if there is no such file. */
export function readIfExists(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** Returns a folder's entries, or none if it is missing or may not be listed. */
export function tryListFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Writes a file so that a reader in another process never sees a part of it. */
export function writeAtomic(file: string, text: string | Uint8Array, mode = 0o644): void {
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(draft, text, { mode });
    renameSync(draft, file);
  } catch (error) {
    // A write that fails names no file.
    throw Object.assign(error as Error, { message: `Can't write ${file}: ${(error as Error).message}` });
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The same for a file of the user's, which keeps its mode, and stays a link if it is one. */
export function rewrite(file: string, text: string | Uint8Array): void {
  writeAtomic(realpathSync(file), text, statSync(file).mode);
}

/** Whether `path` is `folder` or lies below it, as they are spelt. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The same once links are followed. Both must exist. */
export function resolvesWithin(folder: string, path: string): boolean {
  return isWithin(realpathSync(folder), realpathSync(path));
}
