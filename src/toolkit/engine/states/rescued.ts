// A state that Terraform couldn't store is kept in a file until it is pushed.
import { closeSync, existsSync, fsyncSync, openSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { tryListFolder, writeAtomic } from "../../../support/files";
import { sha256 } from "../../../support/hash";
import type { SynthesizedStack } from "../../terraform/manifest";
import { stateLocation } from "../aws/settings";
import { makePrivateFolder, workFolderOf } from "../stacks/project-folder";
import { stateAddress } from "./address";

export const SEALED = ".enc";
const NAME = /^(.+)-(\d{13})-(?:([0-9a-f]{8})-)?errored\.tfstate(?:\.enc)?$/;

export interface Rescued {
  readonly file: string;
  /** When Terraform gave up, in milliseconds. */
  readonly at: number;
}

/** Where a stack's rescued state goes, and what it is called there. */
export interface RescueLocation {
  /** The work folder, and then one that is likely to be on another disk. */
  readonly folders: readonly string[];
  readonly stack: string;
  /** Tells apart the stacks of one name in several projects. */
  readonly tag: string;
}

const tagOf = (address: string): string => sha256(address).slice(0, 8);

export function rescueLocationOf(stack: SynthesizedStack): RescueLocation {
  const { XDG_STATE_HOME: xdg } = process.env;
  const own = join(xdg && isAbsolute(xdg) ? xdg : join(homedir(), ".local", "state"), "mirrorform");
  return {
    folders: [workFolderOf(stack), ...(stack.isolation ? [] : [own])],
    stack: stack.name,
    tag: tagOf(stateAddress(stack)),
  };
}

/** Returns where the state of a first bootstrap waits until it has moved into its bucket. */
export function bootstrapStateOf(stack: SynthesizedStack): string {
  return join(workFolderOf(stack), `${stack.name}-${rescueLocationOf(stack).tag}-bootstrap.tfstate`);
}

export function rescuedName({ stack, tag }: RescueLocation, at: number): string {
  return `${stack}-${at}-${tag}-errored.tfstate`;
}

/** Writes a file to the first of the folders that takes all of it, and returns its path. */
export function writeToFirst(
  folders: readonly string[],
  name: string,
  content: string | Buffer,
): string | undefined {
  for (const folder of folders) {
    const file = join(folder, name);
    try {
      makePrivateFolder(folder);
      writeAtomic(file, content, 0o600);
      const descriptor = openSync(file, "r");
      fsyncSync(descriptor);
      closeSync(descriptor);
      return file;
    } catch {
      // The disk is full or read-only, and the next may not be.
    }
  }
  return undefined;
}

/** Picks a stack's rescued states from the files, oldest first. `former` has the addresses that its state had. */
export function rescuedAmong(
  stack: SynthesizedStack,
  files: readonly string[],
  former: readonly string[] = [],
): Rescued[] {
  const { folders, tag } = rescueLocationOf(stack);
  const tags = [tag, ...former.map(tagOf)];
  // A local state's address changes when the project is moved.
  const isLocal = stateLocation(stack).type === "local";
  return files
    .flatMap((file) => {
      const [, name, at, itsTag] = NAME.exec(basename(file)) ?? [];
      const isOwn =
        tags.includes(itsTag ?? "") ||
        (name === stack.name && (!itsTag || (isLocal && dirname(file) === folders[0])));
      const isCopy = file.endsWith(SEALED) && files.includes(file.slice(0, -SEALED.length));
      return isOwn && !isCopy ? { file, at: Number(at) } : [];
    })
    .sort((a, b) => a.at - b.at);
}

/** Returns a stack's rescued states on this machine. `workspaces` are those that were left because they hold one. */
export function findRescued(
  stack: SynthesizedStack,
  workspaces: readonly string[],
  former?: readonly string[],
): Rescued[] {
  const files = [...rescueLocationOf(stack).folders, ...workspaces].flatMap((folder) =>
    tryListFolder(folder).map(({ name }) => join(folder, name)),
  );
  return rescuedAmong(stack, files, former);
}

/** Renames a rescued state so that it no longer counts as one, and returns its new path. */
export function retire({ file }: Rescued, why: "pushed" | "forgotten"): string {
  if (existsSync(file)) renameSync(file, `${file}.${why}`);
  rmSync(file + SEALED, { force: true });
  return `${file}.${why}`;
}
