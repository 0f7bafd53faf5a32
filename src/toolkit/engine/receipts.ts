// A receipt lies beside its stack's state, so that whoever shares the one shares the other.
import { sha256 } from "../../support/hash";
import { tryParseJson } from "../../support/lenient";
import type { SynthesizedStack } from "../terraform/manifest";
import { projectIdentity } from "./project-folder";
import { stateFileOf } from "./store";

const FORMAT = 1;
export const RECEIPT_SUFFIX = ".applied.json";

/** Digests of what a stack's last successful apply was made from, and of the state that it left. */
export interface Receipt {
  readonly configuration: string;
  readonly inputs: string;
  readonly state: string;
}

/** What a receipt says of its state. It stays when the receipt is voided, and an old receipt has little of it. */
export interface Notes {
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

type Stored = Partial<Receipt> & Notes;

/** Stores a receipt. Without one, it voids the stored one, which takes no permission to delete. */
export function writeReceipt(stack: SynthesizedStack, receipt?: Receipt): Promise<void> {
  return writeNotes(stack, { configuration: undefined, inputs: undefined, state: undefined, ...receipt });
}

/** Returns all that a stack's receipt holds. Nothing when there is none, or it is damaged or in another format. */
export async function readNotes(stack: SynthesizedStack): Promise<Stored | undefined> {
  const file = stateFileOf(stack);
  const text = (await file?.store.read(file.name + RECEIPT_SUFFIX))?.text;
  const { format, ...stored } = (tryParseJson(text) ?? {}) as Stored & { format?: number };
  // Without the note, only the digest of a state that was written says so.
  const deployed = stored.state !== undefined && stored.state !== sha256("") ? true : undefined;
  return format === FORMAT ? { deployed, ...stored } : undefined;
}

/** Changes the fields that are given. */
export async function writeNotes(stack: SynthesizedStack, changes: Stored): Promise<void> {
  const file = stateFileOf(stack);
  if (!file) return;
  const earlier = await readNotes(stack);
  const project = earlier?.project ?? (await projectIdentity(stack));
  const stored = { format: FORMAT, ...earlier, project, ...changes };
  await file.store.write(file.name + RECEIPT_SUFFIX, `${JSON.stringify(stored, null, 2)}\n`);
}
