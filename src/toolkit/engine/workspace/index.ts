import { copyFileSync, existsSync, mkdirSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { UserError } from "../../../support/errors";
import type { Io } from "../../plan/events";
import { STACK_FILE, type SynthesizedStack } from "../../terraform/manifest";
import { makeScratch } from "../../../support/scratch";
import { copyInPlace } from "../../terraform/copy";
import { INIT, initWithCache } from "../../terraform/init";
import { OWN_DATA_FOLDER, type RunOptions, terraform } from "../../terraform/run";
import { LOCK_FILE } from "../../terraform/schema";
import {
  backendOf,
  type Configuration,
  isSource,
  readConfiguration,
  type Settings,
} from "../stacks/configuration";
import { takeSnapshot } from "./file-changes";
import { restoreKeptFiles } from "./kept-files";
import { type Copy, type Files, unpackLeftovers } from "./leftovers";
import { claimStablePath, type StablePath } from "./stable-path";

/** Marks a workspace that must not be removed, since it may hold the only copy of a state or a written file. */
export const JOB_FILE = ".mirrorform-job.json";

/** An initialized scratch copy of a stack. */
export interface Workspace extends Copy {
  readonly run: RunOptions;
  /** What the copy's `cdk.tf.json` held when it was opened. */
  readonly configuration: Configuration;
  /** When it was opened, by the file system's clock. */
  readonly openedAt: number;
  /** How the absolute paths begin that Terraform makes in it. */
  readonly seenRoot: string;
  close(): void;
}

export interface WorkspaceOptions extends Io {
  /** Uses an empty state inside the copy instead of the stack's backend. */
  readonly detached?: boolean;
  /** Laid over the stack's own. */
  readonly files?: Files;
  /** A file that a detached state starts from, if it exists. */
  readonly state?: string;
}

/** Returns the folder that holds a stack's workspaces. */
export function workspacesFolder(stack: SynthesizedStack): string {
  return stack.isolation?.folder ?? tmpdir();
}

/** Returns the absolute path for a local backend's `path`. That of an isolated stack stays in its isolation's folder. */
export function localStatePath(stack: SynthesizedStack, path: unknown = "terraform.tfstate"): string {
  const real = resolve(stack.origin ?? stack.folder, String(path));
  const folder = stack.isolation?.folder;
  return folder && !real.startsWith(folder + sep) ? join(folder, "state", real) : real;
}

function withAbsolutePaths(stack: SynthesizedStack, { path, workspace_dir }: Settings = {}): Settings {
  return {
    path: typeof path === "string" && path.includes("${") ? path : localStatePath(stack, path),
    workspace_dir: localStatePath(stack, workspace_dir ?? "terraform.tfstate.d"),
  };
}

/** Returns the stack's configuration with the edits that a copy in another folder needs. */
export function configurationForCopy(stack: SynthesizedStack, detached = false): Configuration {
  const configuration = structuredClone(readConfiguration(stack));
  const { type, settings } = backendOf(configuration);
  if (stack.isolation && type !== "s3" && type !== "local") {
    throw new UserError("unsupported", {
      message: `${stack.name} keeps its state in a "${type}" backend, which ${stack.isolation.name} can't stand in for.`,
      fix: `Use an s3 or a local backend, or run this outside ${stack.isolation.name}.`,
    });
  }
  if (detached || type === "local") {
    const local = detached ? {} : withAbsolutePaths(stack, settings);
    configuration.terraform = { ...configuration.terraform, backend: { local } };
  }
  for (const source of Object.values(configuration.data?.terraform_remote_state ?? {}))
    if (source.backend === "local") source.config = withAbsolutePaths(stack, source.config);
  // The guard on data takes its place: Terraform's refusal names no attribute, and no flag lifts it.
  for (const resources of Object.values(configuration.resource ?? {}))
    for (const { lifecycle } of Object.values(resources)) delete lifecycle?.prevent_destroy;
  return configuration;
}

export function writeFile({ cwd }: RunOptions, path: string, content: string | Buffer): void {
  const file = join(cwd, path);
  mkdirSync(dirname(file), { recursive: true });
  // The copy may be read-only, or a link to the user's own file.
  rmSync(file, { force: true });
  writeFileSync(file, content);
}

export function writeConfiguration(run: RunOptions, configuration: Configuration): void {
  writeFile(run, STACK_FILE, JSON.stringify(configuration, null, 2));
}

export async function openWorkspace(stack: SynthesizedStack, options: WorkspaceOptions): Promise<Workspace> {
  const configuration = configurationForCopy(stack, options.detached);
  const root = makeScratch(workspacesFolder(stack));
  const openedAt = statSync(root).ctimeMs;
  let stable: StablePath | undefined;
  const close = (): void => {
    stable?.release();
    stable = undefined;
    if (!existsSync(join(root, JOB_FILE))) rmSync(root, { recursive: true, force: true });
  };
  try {
    const isWanted = (name: string): boolean => isSource(name) && !(stack.isolation && name === LOCK_FILE);
    const cwd = copyInPlace(realpathSync(stack.folder), root, isWanted);
    const run = { cwd, signal: options.signal, env: OWN_DATA_FOLDER };
    writeConfiguration(run, configuration);
    if (options.state && existsSync(options.state))
      copyFileSync(options.state, join(cwd, "terraform.tfstate"));
    const initial = takeSnapshot(root, cwd);
    if (options.files) unpackLeftovers(cwd, options.files);

    options.onEvent?.({ type: "stack-phase", stack: stack.name, phase: "init" });
    const mayDownload =
      !stack.isolation && (configuration.terraform?.required_providers ?? configuration.module);
    await (mayDownload ? initWithCache(run) : terraform(INIT, run));
    restoreKeptFiles(stack, cwd);
    stable = await claimStablePath(stack, run);
    const env = { ...run.env, PWD: stable?.path ?? cwd };
    return {
      run: { ...run, env },
      root,
      cwd,
      initial,
      openedAt,
      seenRoot: stable?.root ?? root,
      configuration,
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

/** Runs `work` in a scratch copy of the stack that uses its real state. */
export async function withWorkspace<T>(
  stack: SynthesizedStack,
  options: WorkspaceOptions,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const workspace = await openWorkspace(stack, options);
  try {
    return await work(workspace);
  } finally {
    workspace.close();
  }
}
