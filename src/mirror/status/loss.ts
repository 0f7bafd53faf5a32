import { isObject } from "../../support/objects";

export interface TreeSize {
  readonly files: number;
  readonly bytes: number;
}

/** A sync that would leave, or has left, a tree a third smaller or more. */
export interface Loss {
  readonly before: TreeSize;
  readonly after: TreeSize;
  /** Whether the tree is as it was. A command's loss is found only afterwards. */
  readonly prevented: boolean;
}

const UNITS = ["B", "kB", "MB", "GB", "TB", "PB"];

/** Reads a loss from parsed JSON. Anything else gives `undefined`. */
export function parseLoss(value: unknown): Loss | undefined {
  if (!isObject(value)) return undefined;
  const { before, after, prevented } = value;
  return isSize(before) && isSize(after) ? { before, after, prevented: prevented === true } : undefined;
}

function isSize(value: unknown): value is TreeSize {
  return isObject(value) && typeof value.files === "number" && typeof value.bytes === "number";
}

/** Such as `20,148 files (1.2 GB)`. */
export function showTreeSize({ files, bytes }: TreeSize): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), UNITS.length - 1);
  const amount = Number((bytes / 1000 ** power).toFixed(1));
  return `${files.toLocaleString("en-US")} file${files === 1 ? "" : "s"} (${amount} ${UNITS[power] ?? ""})`;
}

export function showShrinking({ before, after }: Pick<Loss, "before" | "after">): string {
  return `from ${showTreeSize(before)} to ${showTreeSize(after)}`;
}

/** The command that accepts a deployed mirror's loss. */
export function acceptCommand(mirror: string, stage: string): string {
  return `mirrorform sync ${mirror} --stage ${stage} --allow-data-loss`;
}

/** What happened and what to do, as the sentences that follow the mirror's name. */
export function describeLoss(loss: Loss, command: string): string {
  const what = loss.prevented
    ? `was not synced: it would shrink ${showShrinking(loss)}. It is served as it was.`
    : `has shrunk ${showShrinking(loss)}.`;
  return `${what} If that is right, run: ${command}`;
}
