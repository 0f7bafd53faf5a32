// A receipt lies beside its stack's state, so that whoever shares the one shares the other.
import { sha256 } from "../../../support/hash";
import { tryParseJson } from "../../../support/try-json";
import type { SynthesizedStack } from "../../terraform/manifest";
import { projectIdentity } from "../stacks/project-folder";
import { stateFileOf } from "./store";

const FORMAT = 1;
export const RECEIPT_SUFFIX = ".applied.json";

/** What is noted beside a state. Any field may be missing. */
export interface Receipt {
  /** Digests of what the last successful apply was made from, and of the state that it left. */
  readonly configuration?: string;
  readonly inputs?: string;
  readonly state?: string;
  /** The `projectIdentity` of the project that deployed it. */
  readonly project?: string;
  readonly deployed?: boolean;
  readonly lineage?: string;
  /** When an apply began that has yet to store its state, in ISO 8601. */
  readonly applying?: string;
  /** Seals a rescued state. */
  readonly key?: string;
  readonly movedTo?: string;
}

/** Returns a stack's receipt. Nothing when there is none, or it is damaged or in another format. */
export async function readReceipt(stack: SynthesizedStack): Promise<Receipt | undefined> {
  const file = stateFileOf(stack);
  const text = (await file?.store.read(file.name + RECEIPT_SUFFIX))?.text;
  const { format, ...stored } = (tryParseJson(text) ?? {}) as Receipt & { format?: number };
  // Without the note, only the digest of a state that was written says so.
  const deployed = stored.state !== undefined && stored.state !== sha256("") ? true : undefined;
  return format === FORMAT ? { deployed, ...stored } : undefined;
}

/** Changes the fields that are given. */
export async function updateReceipt(stack: SynthesizedStack, changes: Receipt): Promise<void> {
  const file = stateFileOf(stack);
  if (!file) return;
  const earlier = await readReceipt(stack);
  const project = earlier?.project ?? (await projectIdentity(stack));
  const stored = { format: FORMAT, ...earlier, project, ...changes };
  await file.store.write(file.name + RECEIPT_SUFFIX, `${JSON.stringify(stored, null, 2)}\n`);
}
