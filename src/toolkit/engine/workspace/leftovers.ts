// What planning left in a workspace, as a saved plan carries it to the workspace that applies it.
import { join, sep } from "node:path";
import { UserError } from "../../../support/errors";
import { STACK_FILE } from "../../terraform/manifest";
import type { Certainty } from "../../plan/model";
import { LOCK_FILE } from "../../terraform/schema";
import { isSource } from "../stacks/configuration";
import {
  changedPaths,
  type Entry,
  MODULES,
  readEntry,
  type Snapshot,
  takeSnapshot,
  writeEntry,
} from "./file-changes";

/** Contents in base64, by path from where Terraform runs. */
export type Files = Readonly<Record<string, string>>;

/** Holds all that a file's bytes don't say. Without it, each file is a plain one. */
const INDEX = ".mirrorform-files.json";
const FORMAT = 1;

interface Index {
  readonly format: number;
  readonly entries: Readonly<
    Record<string, Exclude<Entry, { kind: "file" }> | { kind: "file"; mode: number }>
  >;
}

/** A workspace's folders, and what they held before Terraform first ran there. */
export interface Copy {
  readonly root: string;
  readonly cwd: string;
  readonly initial: Snapshot;
}

/** Returns the lock file, the downloaded modules and, of an exact plan, all that planning wrote. */
export function packLeftovers({ root, cwd, initial }: Copy, certainty: Certainty): Files {
  const isWanted = (path: string): boolean =>
    path.startsWith(MODULES + sep) ||
    (certainty === "exact" && path !== STACK_FILE && (path.includes(sep) || isSource(path)));
  const paths = [LOCK_FILE, ...changedPaths(initial, takeSnapshot(root, cwd)).filter(isWanted)];
  const files = new Map<string, string>();
  const entries = paths.map((path): [string, Index["entries"][string]] => {
    const entry = readEntry(join(cwd, path));
    if (entry.kind !== "file") return [path, entry];
    files.set(path, entry.content.toString("base64"));
    return [path, { kind: entry.kind, mode: entry.mode }];
  });
  const index: Index = { format: FORMAT, entries: Object.fromEntries(entries) };
  return { ...Object.fromEntries(files), [INDEX]: Buffer.from(JSON.stringify(index)).toString("base64") };
}

export function unpackLeftovers(cwd: string, files: Files): void {
  const contentOf = (path: string): Buffer => Buffer.from(files[path] ?? "", "base64");
  const plain = Object.keys(files).map((path) => [path, { kind: "file", mode: 0o644 }] as const);
  const { format, entries }: Index =
    INDEX in files
      ? (JSON.parse(String(contentOf(INDEX))) as Index)
      : { format: FORMAT, entries: Object.fromEntries(plain) };
  if (format !== FORMAT)
    throw new UserError("newer-format", {
      message: "A later version saved the plan's files.",
      fix: "Plan again.",
    });
  for (const [path, entry] of Object.entries(entries))
    writeEntry(join(cwd, path), entry.kind === "file" ? { ...entry, content: contentOf(path) } : entry);
}
