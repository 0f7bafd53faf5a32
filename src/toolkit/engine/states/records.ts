// The backends that this machine has seen each stack use. They lie in the work folder, which outlasts cdktf.out.
import { existsSync, readFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { UserError } from "../../../support/errors";
import { tryListFolder, writeAtomic } from "../../../support/files";
import type { SynthesizedStack } from "../../terraform/manifest";
import { appKey, makePrivateFolder, workFolderOf } from "../stacks/project-folder";
import { type BackendBlock, terraformWorkspace } from "./address";

const FORMAT = 1;
const SUFFIX = ".json";

export interface BackendRecord extends BackendBlock {
  /** Whether its state held anything when it was last seen. */
  readonly deployed: boolean;
  /** The user said that this is a deployment of its own, beside the stack's other separate ones. */
  readonly separate?: boolean;
}

function folderOf(stack: SynthesizedStack): string {
  const workspace = encodeURIComponent(terraformWorkspace() ?? "default");
  return join(workFolderOf(stack), "backends", `${appKey(stack)}-${workspace}`);
}

/** Converts a local backend's path. It is stored relative to the work folder, so that it moves with the project. */
function withPath(record: BackendRecord, convert: (path: string) => string): BackendRecord {
  const { type, settings } = record;
  return type === "local"
    ? { ...record, settings: { ...settings, path: convert(String(settings.path)) } }
    : record;
}

/** Returns the names of all stacks of this stack's app that have records. */
export function recordedStacks(stack: SynthesizedStack): string[] {
  return tryListFolder(folderOf(stack)).flatMap(({ name }) =>
    name.endsWith(SUFFIX) ? basename(name, SUFFIX) : [],
  );
}

/** Returns the records of a stack, or of another `name` in its app. */
export function readRecords(stack: SynthesizedStack, name = stack.name): BackendRecord[] {
  const file = join(folderOf(stack), name + SUFFIX);
  if (!existsSync(file)) return [];
  try {
    const stored = JSON.parse(readFileSync(file, "utf8")) as { format: number; backends: BackendRecord[] };
    if (stored.format === FORMAT)
      return stored.backends.map((each) => withPath(each, (path) => resolve(workFolderOf(stack), path)));
  } catch {
    // The parser's message would quote a backend's credentials.
  }
  throw new UserError("invalid-file", {
    message: `The record of where ${name} keeps its state is damaged, or from a later version.`,
    fix: "Check that the stack's backend hasn't changed, and delete the file.",
    at: { file },
  });
}

export function writeRecords(
  stack: SynthesizedStack,
  records: readonly BackendRecord[],
  name = stack.name,
): void {
  const work = workFolderOf(stack);
  const backends = records.map((each) => withPath(each, (path) => relative(work, path)));
  makePrivateFolder(work);
  const text = `${JSON.stringify({ format: FORMAT, backends }, null, 2)}\n`;
  writeAtomic(join(folderOf(stack), name + SUFFIX), text, 0o600);
}
