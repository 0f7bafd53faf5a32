// What a stack's receipt says around an apply, so that other machines know whether its state was stored.
import { causeOf } from "../../../support/errors";
import type { SynthesizedStack } from "../../terraform/manifest";
import { stateLocation } from "../aws/settings";
import { readReceipt, updateReceipt } from "../states/receipts";
import { readState } from "../states/read";
import { newKey } from "../states/sealed";

type Warn = (text: string) => void;

/** Notes that an apply has begun, and returns the key that a rescued state is sealed with. */
export async function noteApplying(
  stack: SynthesizedStack,
  applying: string,
  warn: Warn,
): Promise<string | undefined> {
  if (stateLocation(stack).type !== "s3") return undefined;
  return orWarn(warn, async () => {
    const key = (await readReceipt(stack))?.key ?? newKey();
    await updateReceipt(stack, { applying, key });
    return key;
  });
}

/** Notes that the apply which began at `startedAt` was killed, and has left no state to push. */
export async function noteKilled(stack: SynthesizedStack, startedAt: string, warn: Warn): Promise<void> {
  await orWarn(warn, async () => {
    if ((await readReceipt(stack))?.applying === startedAt) await noteStored(stack, warn);
  });
}

/** Notes that the stored state is the latest, and whether anything is deployed. */
export async function noteStored(stack: SynthesizedStack, warn: Warn): Promise<void> {
  if (stateLocation(stack).type === "elsewhere") return;
  await orWarn(warn, async () => {
    const { deployed, lineage } = await readState(stack, {});
    await updateReceipt(stack, { applying: undefined, movedTo: undefined, deployed, lineage });
  });
}

function orWarn<T>(warn: Warn, work: () => Promise<T>): Promise<T | undefined> {
  return work().catch((error: unknown) => {
    warn(`Can't note this run in the stack's receipt: ${causeOf(error)}`);
    return undefined;
  });
}
