import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { writeAtomic } from "../../../support/files";

export const MODULES = join(".terraform", "modules");

/** For each path in a workspace, relative to where Terraform runs, a text that differs after any write. */
export type Snapshot = Readonly<Record<string, string>>;

export type Entry =
  | { readonly kind: "file"; readonly mode: number; readonly content: Buffer }
  | { readonly kind: "link"; readonly target: string }
  | { readonly kind: "folder" }
  | { readonly kind: "deleted" };

/** Notes all files below `root` but providers, the backend's settings and modules' git history. It follows no link. */
export function takeSnapshot(root: string, cwd: string): Snapshot {
  const isSkipped = (path: string): boolean =>
    (dirname(path) === ".terraform" && path !== MODULES) ||
    (path.startsWith(MODULES + sep) && path.endsWith(`${sep}.git`));
  const below = (folder: string): [string, string][] =>
    readdirSync(folder).flatMap((name): [string, string][] => {
      const file = join(folder, name);
      const path = relative(cwd, file);
      const entry = isSkipped(path) ? undefined : lstatSync(file, { throwIfNoEntry: false });
      if (entry?.isDirectory()) return [[path, "folder"], ...below(file)];
      if (!entry?.isFile() && !entry?.isSymbolicLink()) return [];
      return [[path, [entry.ino, entry.size, entry.ctimeMs].join()]];
    });
  return Object.fromEntries(below(root));
}

/** Returns the paths that were added, written or deleted. A folder comes before what it holds. */
export function changedPaths(before: Snapshot, after: Snapshot): string[] {
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...is.keys(), ...was.keys()])].filter((path) => was.get(path) !== is.get(path));
}

export function readEntry(file: string): Entry {
  const entry = lstatSync(file, { throwIfNoEntry: false });
  if (!entry) return { kind: "deleted" };
  if (entry.isDirectory()) return { kind: "folder" };
  if (entry.isSymbolicLink()) return { kind: "link", target: readlinkSync(file) };
  return { kind: "file", mode: entry.mode & 0o777, content: readFileSync(file) };
}

/** Replaces a file or a link, and never what a link leads to. It removes no folder. */
export function writeEntry(file: string, entry: Entry): void {
  if (entry.kind === "folder") mkdirSync(file, { recursive: true });
  else if (entry.kind === "file") {
    writeAtomic(file, entry.content, 0o600);
    chmodSync(file, entry.mode);
  } else if (!lstatSync(file, { throwIfNoEntry: false })?.isDirectory()) {
    rmSync(file, { force: true });
    if (entry.kind === "deleted") return;
    mkdirSync(dirname(file), { recursive: true });
    symlinkSync(entry.target, file);
  }
}
