// Writing and clearing a stack's stored state.
import { existsSync, readFileSync, renameSync } from "node:fs";
import { UserError } from "../../../support/errors";
import type { SynthesizedStack } from "../../terraform/manifest";
import { ask, readObject, s3, writeObject } from "../aws/clients";
import { stateLocation } from "../aws/settings";
import { forgetChecksum, inspectLocation } from "../backend";
import { writeNotes } from "../receipts";
import type { Session } from "../session";
import { readState } from "../state";
import { writeState } from "../supervisor";
import type { LinkedStack } from "../upstream";
import { localStatePath, withWorkspace, writeFile } from "../workspace";
import { recordBackend } from "./misplaced";

const PUSHED = "pushed.tfstate";

/** Terraform takes the lock, and refuses to replace resources with an unrelated or an older state, unless `force`d. */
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
  await writeNotes(stack, { deployed, lineage, movedTo: undefined });
  recordBackend(session, stack, deployed);
}

/** Terraform won't use a place in S3 whose state is gone while its checksum is still in the lock table. */
export async function dropStaleChecksum(stack: SynthesizedStack): Promise<void> {
  const location = stateLocation(stack);
  if (location.type !== "s3" || !location.dynamodb_table) return;
  if (!(await readObject(location, location.key))?.text)
    await forgetChecksum(await inspectLocation(location));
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
  const location = stateLocation(stack);
  const suffix = `.${why}-${Date.now()}`;
  const requireUnchanged = (now: string): void => {
    if (text !== undefined && now !== text)
      throw new UserError({
        message: `the old state of ${stack.name} was written while it was copied, so it was left where it is.`,
        fix: "Put the backend back, and remove the copy from the new one.",
      });
  };
  if (location.type === "elsewhere") return undefined;
  if (location.type === "local") {
    const path = localStatePath(stack, location.path);
    if (!existsSync(path)) return undefined;
    requireUnchanged(readFileSync(path, "utf8"));
    renameSync(path, path + suffix);
    return path + suffix;
  }

  const { bucket: Bucket, key: Key } = location;
  const stored = await readObject(location, Key);
  if (!stored) return undefined;
  requireUnchanged(stored.text);
  await writeObject(location, Key + suffix, stored.text);
  await ask(`delete s3://${Bucket}/${Key}`, async () => (await s3(location)).deleteObject({ Bucket, Key }));
  await dropStaleChecksum(stack);
  return `s3://${Bucket}/${Key}${suffix}`;
}
