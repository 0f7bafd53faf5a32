// Tells whether the supervisor of a workspace still runs. It keeps a named pipe there open, which the kernel closes
// however it ends. A process id may be reused, and a heartbeat stops while a process is only suspended.
import { closeSync, constants, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import execa from "execa";
import { UserError } from "../../../support/errors";
import { EXECA, startError } from "../../../support/processes";

const pipeIn = (root: string): string => join(root, ".mirrorform-supervisor");

/** Marks the workspace as supervised until this process ends. */
export function announcePresence(root: string): void {
  const pipe = pipeIn(root);
  rmSync(pipe, { force: true });
  const made = execa.sync("mkfifo", [pipe], EXECA);
  if (made.failed) {
    const reason = startError(made)?.message ?? made.stderr.trim();
    throw new UserError("program-failed", { message: `Can't make a named pipe in ${root} (${reason}).` });
  }
  openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
}

/** Whether a process has the workspace's pipe open. Nothing if there is no pipe. */
export function isPresent(root: string): boolean | undefined {
  try {
    closeSync(openSync(pipeIn(root), constants.O_WRONLY | constants.O_NONBLOCK));
    return true;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return undefined;
    if (code === "ENXIO") return false;
    throw error;
  }
}
