import * as fs from "node:fs";
import { dirname, join, posix, relative, sep } from "node:path";
import { cachePath } from "../cache";
import { UserError } from "../errors";
import { sha256 } from "../hash";

export interface SourceFile {
  /** Relative, with forward slashes. */
  readonly path: string;
  /** The file's bytes, or a link's target. */
  readonly content: Buffer;
  readonly isLink: boolean;
}

/** Fetched files in the cache, which names each folder after its content. */
export interface Tree {
  readonly folder: string;
  readonly hash: string;
  /** Links that were left out because they lead out of the tree. */
  readonly outwardLinks: readonly string[];
}

export const HASH_PATTERN = /^sha256:[0-9a-f]{64}$/;

export function hashContent(content: string | Buffer): string {
  return `sha256:${sha256(content)}`;
}

/** Hashes paths and bytes, and not modes or times, so that every machine agrees. */
function hashFiles(files: readonly SourceFile[]): string {
  const lines = files.map(({ path, isLink, content }) =>
    JSON.stringify([path, isLink, hashContent(content)]),
  );
  return hashContent(lines.sort().join("\n"));
}

function folderOf(hash: string): string {
  return cachePath("sources", hash.replace(":", "-"));
}

/** The tree with this hash, unless the cache lacks it or its copy has been altered. */
export function cachedTree(hash: string): Tree | undefined {
  const folder = folderOf(hash);
  if (!fs.existsSync(folder)) return undefined;
  return hashFiles(readFiles(folder)) === hash ? { folder, hash, outwardLinks: [] } : undefined;
}

/** The folder in which the cache has something else than this hash stands for, if there is one. */
export function alteredFolder(hash: string): string | undefined {
  return fs.existsSync(folderOf(hash)) && !cachedTree(hash) ? folderOf(hash) : undefined;
}

/** The paths that only one of the trees has, or whose content differs. */
export function changedFiles(before: Tree, after: Tree): string[] {
  const [old, fresh] = [before, after].map(
    ({ folder }) => new Map(readFiles(folder).map((file) => [file.path, hashFiles([file])])),
  );
  const paths = new Set([...(old?.keys() ?? []), ...(fresh?.keys() ?? [])]);
  return [...paths].filter((path) => old?.get(path) !== fresh?.get(path)).sort();
}

export function storeTree(fetched: readonly SourceFile[], origin: string): Tree {
  const stray = fetched.find(({ path }) =>
    path.split(/[/\\]/).some((part) => ["", ".", ".."].includes(part)),
  );
  if (stray) {
    throw new UserError("fetch-failed", {
      message: `${origin} holds the unsafe path ${JSON.stringify(stray.path)}.`,
    });
  }
  const files = fetched.filter((file) => !leadsOut(file));
  const hash = hashFiles(files);
  if (!cachedTree(hash)) writeFiles(files, hash);
  return { folder: folderOf(hash), hash, outwardLinks: fetched.filter(leadsOut).map(({ path }) => path) };
}

function leadsOut({ path, content, isLink }: SourceFile): boolean {
  if (!isLink) return false;
  const target = content.toString();
  // A ".." after a name could climb out through another link.
  const climbsLate = target
    .replace(/^(\.\.?(\/|$))+/, "")
    .split("/")
    .includes("..");
  return (
    posix.isAbsolute(target) || climbsLate || /^\.\.(\/|$)/.test(posix.join(posix.dirname(path), target))
  );
}

function readFiles(folder: string, root = folder): SourceFile[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = join(folder, entry.name);
    if (entry.isDirectory()) return readFiles(file, root);
    const isLink = entry.isSymbolicLink();
    const content = isLink ? fs.readlinkSync(file, "buffer") : fs.readFileSync(file);
    return { path: relative(root, file).replaceAll(sep, "/"), content, isLink };
  });
}

function writeFiles(files: readonly SourceFile[], hash: string): void {
  const folder = folderOf(hash);
  fs.mkdirSync(dirname(folder), { recursive: true });
  const draft = fs.mkdtempSync(`${folder}.`);
  try {
    // Folders come first and links last, so that nothing is written through a link.
    for (const { path } of files) fs.mkdirSync(dirname(join(draft, path)), { recursive: true });
    for (const file of files) if (!file.isLink) fs.writeFileSync(join(draft, file.path), file.content);
    for (const file of files) if (file.isLink) fs.symlinkSync(file.content, join(draft, file.path));
    if (!cachedTree(hash)) {
      fs.rmSync(folder, { recursive: true, force: true });
      fs.renameSync(draft, folder);
    }
  } catch (error) {
    // Another process may have stored the same tree first.
    if (!cachedTree(hash)) throw error;
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}
