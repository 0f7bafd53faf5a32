import { existsSync, readFileSync } from "node:fs";
import type { SynthesizedStack } from "../terraform/manifest";
import { writeAtomic } from "../../support/files";
import { readObject, writeObject } from "./aws/clients";
import { stateLocation } from "./aws/settings";
import { sha256 } from "./configuration";
import { projectIdentity } from "./project-folder";
import { localStatePath } from "./workspace";

const FORMAT = 1;
export const RECEIPT_SUFFIX = ".applied.json";

/** What a stack's last successful apply rested on, and the state that it left, as digests. */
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

/** Nothing when there is none, or it is void, damaged or in another format. */
export async function readReceipt(stack: SynthesizedStack): Promise<Partial<Receipt> | undefined> {
  const receipt = await read(stack);
  return receipt?.state ? receipt : undefined;
}

/** With no receipt, voids the one that is there. That takes no permission to delete. */
export function writeReceipt(stack: SynthesizedStack, receipt?: Receipt): Promise<void> {
  return update(stack, { configuration: undefined, inputs: undefined, state: undefined, ...receipt });
}

export function readNotes(stack: SynthesizedStack): Promise<Notes | undefined> {
  return read(stack);
}

/** Changes the notes that are given. */
export function writeNotes(stack: SynthesizedStack, notes: Notes): Promise<void> {
  return update(stack, notes);
}

async function read(stack: SynthesizedStack): Promise<Stored | undefined> {
  const text = await placeOf(stack)?.read();
  try {
    const { format, ...stored } = JSON.parse(text ?? "") as Stored & { format?: number };
    // Without the note, only the digest of a state that was written says so.
    const deployed = stored.state !== undefined && stored.state !== sha256("") ? true : undefined;
    return format === FORMAT ? { deployed, ...stored } : undefined;
  } catch {
    return undefined;
  }
}

async function update(stack: SynthesizedStack, changes: Stored): Promise<void> {
  const place = placeOf(stack);
  if (!place) return;
  const earlier = await read(stack);
  const project = earlier?.project ?? (await projectIdentity(stack));
  const stored = { format: FORMAT, ...earlier, project, ...changes };
  await place.write(`${JSON.stringify(stored, null, 2)}\n`);
}

interface Place {
  read(): Promise<string | undefined> | string | undefined;
  write(text: string): unknown;
}

/** Beside the state, so that whoever shares the one shares the other. */
function placeOf(stack: SynthesizedStack): Place | undefined {
  const location = stateLocation(stack);
  if (location.type === "elsewhere") return undefined;
  if (location.type === "s3") {
    const key = location.key + RECEIPT_SUFFIX;
    return {
      read: async () => (await readObject(location, key))?.text,
      write: (text) => writeObject(location, key, text),
    };
  }
  const file = localStatePath(stack, location.path) + RECEIPT_SUFFIX;
  return {
    read: () => (existsSync(file) ? readFileSync(file, "utf8") : undefined),
    write: (text) => writeAtomic(file, text),
  };
}
