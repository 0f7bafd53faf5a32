import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, createReadStream, existsSync, lstatSync, mkdirSync } from "node:fs";
import { mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Problem, UserError } from "../../../support/errors";
import { hints } from "../../../support/hints";
import { type JsonNode, readJson } from "../../../support/json";
import { LOCK_FILE } from "../../terraform/schema";
import { IDENTIFIER } from "../language";
import { nameOf, scopeOf } from "./addresses";

/** Lists what the last export wrote, with hashes. */
const RECORD_FILE = ".mirrorform-export.json";
const FORMAT_VERSION = 1;
/** The export's own README takes the first of these names that is nobody else's. */
export const README_FILES = ["README.md", "README.export.md"];
const MAX_PROBLEMS = 20;

export type Content = { readonly text: string } | { readonly copyOf: string };

async function digest(content: Content): Promise<string> {
  const hash = createHash("sha256");
  if ("text" in content) hash.update(content.text);
  else for await (const chunk of createReadStream(content.copyOf)) hash.update(chunk as Buffer);
  return hash.digest("hex");
}

/** By each stack's folder, the new addresses that an export gave to the app's. */
export type GivenNames = ReadonlyMap<string, ReadonlyMap<string, string>>;

function readRecord(out: string): { files: Map<string, string | undefined>; names?: JsonNode } {
  const file = join(out, RECORD_FILE);
  if (!existsSync(file)) return { files: new Map() };
  const record = readJson(file);
  const [version, files] = [record.get("formatVersion"), record.get("files")];
  // A record that names no version has the first one.
  const format = version ? Number(version.raw) : 1;
  if (format > FORMAT_VERSION)
    throw new UserError("newer-format", {
      at: version?.at,
      message: `The export here has format ${format}, and this mirrorform reads format ${FORMAT_VERSION}, so nothing was changed.`,
      fix: `Upgrade mirrorform, or choose another ${hints().option("out")}.`,
    });
  if (format !== FORMAT_VERSION || files?.type !== "object")
    throw record.error(
      "This is not the record of an export.",
      "Restore it from version control, or delete it.",
    );
  const hashes = new Map(
    files.entries.map(([path, hash]) => {
      if (path.split(/[/\\]/).some((step) => /^\.{0,2}$/.test(step)))
        throw hash.error("This path leaves the export's folder.", "Remove the line.");
      return [path, hash.string];
    }),
  );
  return { files: hashes, names: record.get("names") };
}

export function earlierNames(out: string): GivenNames {
  const read = ([from, node]: [string, JsonNode]): [string, string] => {
    const to = node.string ?? "";
    if (scopeOf(to) === scopeOf(from) && IDENTIFIER.test(nameOf(to))) return [from, to];
    throw node.error(`This is no name for ${from}.`, "Restore the file from version control.");
  };
  const stacks = readRecord(out).names?.entries ?? [];
  return new Map(stacks.map(([folder, { entries }]) => [folder, new Map(entries.map(read))]));
}

/** Whether an export may write at this path: nothing is there, or only what the last one wrote. */
export async function isFree(out: string, path: string): Promise<boolean> {
  const { hash, obstacle } = await inspect(out, path);
  return obstacle === undefined && (hash === undefined || hash === readRecord(out).files.get(path));
}

/** What is at the path now: a file's hash, nothing, or the link, folder or file that is in the way. */
async function inspect(out: string, path: string): Promise<{ hash?: string; obstacle?: string }> {
  const steps = path.split("/");
  for (let count = 1; count <= steps.length; count++) {
    const part = steps.slice(0, count).join("/");
    const stats = lstatSync(join(out, part), { throwIfNoEntry: false });
    if (!stats) return {};
    if (count < steps.length ? !stats.isDirectory() : !stats.isFile()) return { obstacle: part };
  }
  return { hash: await digest({ copyOf: join(out, path) }) };
}

function removeEmptyParents(out: string, path: string): void {
  for (let parent = dirname(path); parent !== "."; parent = dirname(parent)) {
    const folder = join(out, parent);
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() || readdirSync(folder).length > 0)
      return;
    rmdirSync(folder);
  }
}

/** Prepares every file first, then swaps them in by renaming, and renames back if any step fails. */
function commit(out: string, writes: ReadonlyMap<string, Content>, stale: readonly string[]): void {
  const created = mkdirSync(out, { recursive: true });
  const staging = mkdtempSync(join(out, ".mirrorform-staging-"));
  const undo: [string, string][] = [];
  const move = (from: string, to: string): void => {
    mkdirSync(dirname(to), { recursive: true });
    renameSync(from, to);
    undo.unshift([to, from]);
  };
  try {
    for (const [path, content] of writes) {
      const file = join(staging, "new", path);
      mkdirSync(dirname(file), { recursive: true });
      if ("text" in content) writeFileSync(file, content.text);
      else {
        copyFileSync(content.copyOf, file);
        chmodSync(file, statSync(file).mode | 0o200);
      }
    }
    for (const path of [...stale, ...writes.keys()])
      if (existsSync(join(out, path))) move(join(out, path), join(staging, "old", path));
    for (const path of writes.keys()) move(join(staging, "new", path), join(out, path));
  } catch (error) {
    for (const [from, to] of undo) renameSync(from, to);
    rmSync(created ?? staging, { recursive: true, force: true });
    throw error;
  }
  rmSync(staging, { recursive: true, force: true });
  for (const path of stale) removeEmptyParents(out, path);
}

/** Makes `out` hold these files in place of the last export's, or changes nothing. Returns those it removed. */
export async function writeExport(
  out: string,
  files: ReadonlyMap<string, Content>,
  names: GivenNames = new Map(),
): Promise<string[]> {
  const recorded = readRecord(out).files;
  const hashes = new Map<string, string>();
  const writes = new Map<string, Content>();
  const stale: string[] = [];
  const problems = new Map<string, Problem>();
  const refuse = (path: string, message: string): void =>
    void problems.set(path, {
      at: { file: join(out, path) },
      message: `${message}, so nothing was changed.`,
      fix: `Move it away, or choose another ${hints().option("out")}.`,
    });

  for (const path of new Set([...files.keys(), ...recorded.keys()])) {
    const content = files.get(path);
    const wanted = content && (await digest(content));
    if (wanted) hashes.set(path, wanted);
    const { hash, obstacle } = await inspect(out, path);
    if (obstacle !== undefined) {
      if (content) refuse(obstacle, `This is in the way of the export's file ${path}`);
    } else if (hash === wanted) continue;
    else if (hash === undefined || hash === recorded.get(path)) {
      if (content) writes.set(path, content);
      else stale.push(path);
    } else if (basename(path) === LOCK_FILE) {
      hashes.delete(path); // `terraform init` has made it the export's own.
    } else if (content || !README_FILES.includes(path))
      refuse(
        path,
        recorded.has(path) ? "This file was edited after the last export" : "No export wrote this file",
      );
  }
  if (problems.size > 0)
    throw new UserError("would-overwrite", [...problems.values()].slice(0, MAX_PROBLEMS));

  const sorted = [...hashes].sort(([a], [b]) => (a < b ? -1 : 1));
  const given = [...names].map(([folder, each]) => [folder, Object.fromEntries([...each].sort())] as const);
  const record = {
    formatVersion: FORMAT_VERSION,
    files: Object.fromEntries(sorted),
    ...(given.length > 0 && { names: Object.fromEntries(given) }),
  };
  writes.set(RECORD_FILE, { text: `${JSON.stringify(record, null, 2)}\n` });
  commit(out, writes, stale);
  return stale;
}
