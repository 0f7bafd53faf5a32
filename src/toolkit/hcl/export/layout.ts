import type { Block, Item } from "../print";
import { addressOf, mentions } from "./addresses";
import type { Configuration, TopBlock } from "./convert";
import { paragraphs } from "./items";

const MAIN = "main";
const FILE_OF_TYPE = new Map([
  ["terraform", "versions"],
  ["provider", "providers"],
  ["variable", "variables"],
  ["output", "outputs"],
  ["moved", "moved"],
  ["import", "imports"],
  ["removed", "removed"],
  ["check", "checks"],
]);
/** Terraform merges `override.tf` into the other files, and Windows has no files named like its devices. */
const RESERVED = /^(override|con|prn|aux|nul|com\d|lpt\d)$/;

/** A top-level block, or one local value. */
interface Part extends TopBlock {
  readonly address: string;
  readonly uses: Part[];
  readonly users: Part[];
  file?: string;
}

const isSupporting = ({ block }: Part): boolean => ["locals", "data", "ephemeral"].includes(block.type);

function split({ block, construct, file }: TopBlock): Part[] {
  const part = (address: string, body: Item[]): Part => ({
    block: { ...block, body },
    construct,
    file,
    address,
    uses: [],
    users: [],
  });
  if (block.type !== "locals") return [part(addressOf(block), block.body)];
  return block.body
    .filter((item) => item.kind !== "blank")
    .map((item) => part(item.kind === "attribute" ? `local.${item.name}` : "", [item]));
}

function link(parts: readonly Part[]): void {
  const byAddress = new Map(parts.map((part) => [part.address, part]));
  for (const part of parts) {
    for (const address of new Set(mentions(part.block.body))) {
      const used = byAddress.get(address);
      if (!used || used === part) continue;
      part.uses.push(used);
      used.users.push(part);
    }
  }
}

/** Each part after those that it uses, and otherwise in the given order. A chain may be longer than the call stack. */
function inOrderOfUse(parts: readonly Part[]): Part[] {
  const wanted = new Set(parts);
  const entered = new Set<Part>();
  const ordered = new Set<Part>();
  const pending = parts.toReversed();
  for (let part = pending.pop(); part; part = pending.pop()) {
    if (entered.has(part)) ordered.add(part);
    else {
      entered.add(part);
      pending.push(part, ...part.uses.filter((used) => wanted.has(used) && !entered.has(used)).reverse());
    }
  }
  return [...ordered];
}

function fileName(construct: string): string {
  const name = construct
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1-$2")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-");
  const short = [...name].slice(0, 50).join("").replace(/^-|-$/g, "") || MAIN;
  return RESERVED.test(short) || [...FILE_OF_TYPE.values()].includes(short) ? `${short}-resources` : short;
}

/** A construct with two or more blocks gets a file. */
function placeByConstruct(parts: readonly Part[]): void {
  const groups = new Map<string, Part[]>();
  for (const part of parts) {
    const [top] = part.construct;
    if (top === undefined) continue;
    const group = groups.get(fileName(top)) ?? [];
    group.push(part);
    groups.set(fileName(top), group);
  }
  for (const [file, group] of groups) if (group.length > 1) for (const part of group) part.file = file;
  for (const part of parts) if (!isSupporting(part)) part.file ??= MAIN;
}

/** A local value or a data source joins its users, when they are all in one file. */
function placeByUse(parts: readonly Part[]): void {
  const isOneFile = parts.every(({ file }) => file === undefined || file === MAIN);
  for (const part of inOrderOfUse(parts).reverse()) {
    if (part.file) continue;
    const files = new Set(
      part.users.flatMap(({ block, file }) => (FILE_OF_TYPE.has(block.type) ? [] : [file])),
    );
    const shared = isOneFile ? MAIN : part.block.type === "locals" ? "locals" : "data";
    part.file = (files.size === 1 ? [...files][0] : undefined) ?? shared;
  }
}

function fileItems(parts: readonly Part[]): Item[] {
  const isLocal = ({ block }: Part): boolean => block.type === "locals";
  const locals = inOrderOfUse(parts.filter(isLocal)).flatMap(({ block }) => block.body);
  // A construct's main resource is called `this` or `Default`; its helpers sort after it.
  const key = ({ construct }: Part): string => construct.join("/").replace(/\/(this|Default|Resource)$/, "");
  const rest = parts
    .filter((part) => !isLocal(part))
    .sort(
      (a, b) =>
        Number(isSupporting(b) && b.uses.length === 0) - Number(isSupporting(a) && a.uses.length === 0) ||
        key(a).localeCompare(key(b), "en", { numeric: true }),
    );
  const localsBlock: Block[] =
    locals.length > 0 ? [{ kind: "block", type: "locals", labels: [], body: locals }] : [];
  return paragraphs([localsBlock, ...inOrderOfUse(rest).map(({ block }) => [block])]);
}

/** Splits a configuration into files, by their names without `.tf`. */
export function layOut({ blocks, comments }: Configuration): Map<string, Item[]> {
  const parts = blocks.flatMap(split);
  link(parts);
  const movable = parts.filter(({ block }) => !FILE_OF_TYPE.has(block.type));
  placeByConstruct(movable);
  placeByUse(movable);

  const members = new Map<string, Part[]>();
  for (const part of parts) {
    const file = part.file ?? FILE_OF_TYPE.get(part.block.type) ?? MAIN;
    const group = members.get(file) ?? [];
    group.push(part);
    members.set(file, group);
  }
  const files = new Map([...members].map(([file, group]) => [file, fileItems(group)]));
  if (comments.length > 0) files.set(MAIN, paragraphs([comments, files.get(MAIN) ?? []]));
  return files;
}
