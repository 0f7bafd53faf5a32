// Writing and clearing a stack's stored state.
import { UserError } from "../../../support/errors";
import type { SynthesizedStack } from "../../terraform/manifest";
import { readObject } from "../aws/clients";
import { stateLocation } from "../aws/settings";
import { forgetChecksum } from "./backend";
import { updateReceipt } from "./receipts";
import type { Session } from "../session";
import { readState } from "./read";
import { stateFileOf } from "./store";
import { writeState } from "../supervisor";
import type { LinkedStack } from "../stacks/upstream";
import { withWorkspace, writeFile } from "../workspace";
import { recordBackend } from "./misplaced";

const PUSHED = "pushed.tfstate";

/** Pushes a state. Terraform takes the lock, and refuses an unrelated or an older state unless `force` is set. */
export async function storeState(
  session: Session,
  stack: LinkedStack,
  text: string,
  { force = false } = {},
): Promise<void> {
  await dropStaleChecksum(stack);
  await withWorkspace(stack, session.io, (workspace) => {
    writeFile(workspace.run, PUSHED, text);
    return writeState(stack, workspace, ["state", "push", "-no-color", ...(force ? ["-force"] : []), PUSHED]);
  });
  const { deployed, lineage } = await readState(stack, {});
  await updateReceipt(stack, { deployed, lineage, movedTo: undefined });
  recordBackend(session, stack, deployed);
}

/** Removes the checksum of a state that is gone from S3, without which Terraform won't use its key again. */
export async function dropStaleChecksum(stack: SynthesizedStack): Promise<void> {
  const location = stateLocation(stack);
  if (location.type !== "s3" || !location.dynamodb_table) return;
  if (!(await readObject(location, location.key))?.text) await forgetChecksum(location);
}

/**
 * Renames a state to `<state>.<why>-<time>`, where no run takes it for the current one, and returns that address.
 * A state that only Terraform can reach stays as it is.
 */
export async function setAside(
  stack: SynthesizedStack,
  why: string,
  text?: string,
): Promise<string | undefined> {
  const file = stateFileOf(stack);
  const stored = await file?.store.read(file.name);
  if (!file || !stored) return undefined;
  if (text !== undefined && stored.text !== text)
    throw new UserError("state-conflict", {
      message: `The old state of ${stack.name} was written while it was copied, so it was left where it is.`,
      fix: "Put the backend back, and remove the copy from the new one.",
    });
  const newName = `${file.name}.${why}-${Date.now()}`;
  await file.store.rename(file.name, newName);
  await dropStaleChecksum(stack);
  return file.store.addressOf(newName);
}
