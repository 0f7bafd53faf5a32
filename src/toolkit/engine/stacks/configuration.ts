import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { sha256 } from "../../../support/hash";
import { STACK_FILE, type SynthesizedStack } from "../../terraform/manifest";
import { LOCK_FILE } from "../../terraform/schema";

export type Settings = Record<string, unknown>;

export interface RemoteState {
  backend: string;
  config?: Settings;
  workspace?: string;
}

type Resource = Settings & { provider?: string; lifecycle?: { prevent_destroy?: boolean } };

/** The parts of a stack's `cdk.tf.json` that the engine reads or edits. */
export interface Configuration {
  terraform?: { backend?: Record<string, Settings>; cloud?: Settings; required_providers?: Settings };
  data?: { terraform_remote_state?: Record<string, RemoteState> };
  provider?: Settings;
  variable?: Settings;
  resource?: Record<string, Record<string, Resource>>;
  module?: Record<string, { source?: string; providers?: Record<string, string | undefined> }>;
  locals?: Settings;
}

const configurations = new WeakMap<SynthesizedStack, Configuration>();

/** Returns a stack's `cdk.tf.json`. All callers share the result, so clone it before an edit. */
export function readConfiguration(stack: SynthesizedStack): Configuration {
  if (!configurations.has(stack))
    configurations.set(
      stack,
      JSON.parse(readFileSync(join(stack.folder, STACK_FILE), "utf8")) as Configuration,
    );
  return configurations.get(stack) ?? {};
}

export function backendOf({ terraform }: Configuration): { type: string; settings: Settings } {
  if (terraform?.cloud) return { type: "remote", settings: terraform.cloud };
  const [type, settings] = Object.entries(terraform?.backend ?? {})[0] ?? ["local", {}];
  return { type, settings };
}

/** Whether a name in a stack's folder is part of the stack, and not left there by a run of Terraform or cdktf. */
export function isSource(name: string): boolean {
  return !/^\.terraform$|\.tfstate($|\.)|^plan$/.test(name);
}

/** Returns the files below a folder, by relative path. */
function filesBelow(folder: string, prefix = ""): string[] {
  return readdirSync(join(folder, prefix))
    .filter((name) => prefix !== "" || isSource(name))
    .sort()
    .flatMap((name) => {
      const path = join(prefix, name);
      const entry = statSync(join(folder, path), { throwIfNoEntry: false });
      if (entry?.isDirectory()) return name === ".git" ? [] : filesBelow(folder, path);
      return entry?.isFile() ? [path] : [];
    });
}

/** A module's `source` that may lead out of the folder, in HCL or in JSON. */
const OUTWARD_SOURCE = /\bsource"?\s*[=:]\s*"((?:\.\/)*(?:\.\.)?\/[^"]*)"/g;

/** Returns a digest of the stack's folder and the local modules that it calls. Moving the folder doesn't change it. */
export function hashConfiguration(stack: SynthesizedStack): string {
  const folders = [resolve(stack.folder)];
  const contents: string[][][] = [];
  const isNew = (folder: string): boolean => !folders.some((known) => (folder + sep).startsWith(known + sep));
  for (const folder of folders) {
    const files = filesBelow(folder).filter((path) => path !== LOCK_FILE);
    contents.push(files.map((path) => [path, sha256(readFileSync(join(folder, path)))]));
    for (const module of files.flatMap((path) => modulesNamedIn(join(folder, path))))
      if (isNew(module)) folders.push(module);
  }
  return sha256(JSON.stringify([stack.dependencies, contents]));
}

function modulesNamedIn(file: string): string[] {
  if (!isTerraformFile(file)) return [];
  return [...readFileSync(file, "utf8").matchAll(OUTWARD_SOURCE)]
    .map(([, source = ""]) => resolve(dirname(file), source))
    .filter((folder) => statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    .filter((folder) => readdirSync(folder).some(isTerraformFile));
}

export const isTerraformFile = (name: string): boolean => /\.(tf|tofu)(\.json)?$/.test(name);
