// Fetches an index, its signatures and the indexes that it vouches for as they are at one moment.
import { buffer } from "node:stream/consumers";
import type { Part } from "../../kinds/common/protocol";
import { BYTES } from "../limits";
import { routeOf, signedBy, type Wanted } from "../route";
import type { OnDemandMirror } from "../settings";
import { type PathRecord, slot } from "../store/record";
import { download, type Download, type Means } from "./download";
import { FetchFailure, MixedPair } from "./failure";
import { type Keeper, reading } from "./keeper";
import { fits } from "./signature";

export interface GenerationMeans extends Means {
  readonly mirror: OnDemandMirror;
  readonly keeper: Keeper;
}

export interface Generation {
  /** By path. `null` is a file that the upstream lacks. */
  readonly downloads: ReadonlyMap<string, Download | null>;
  readonly parts?: readonly Part[] | undefined;
}

type Members = Map<string, Download | null>;

const TRIES = 3;

/** The index that clients read: the first that the upstream has. A signature is fetched only after its index. */
const indexAmong = (members: Members): Download | undefined =>
  [...members.values()].find((each) => each !== null);

/** Gives nothing if the upstream has none of the group. A signature that doesn't fit is left out: without `mayDropProof`, only if no sound pair is kept. */
export async function fetchGeneration(
  means: GenerationMeans,
  wanted: Wanted,
  record: PathRecord,
  mayDropProof: boolean,
): Promise<Generation | undefined> {
  let members: Members;
  for (let tries = 1; ; tries++) {
    members = await fetchMembers(means, wanted, record);
    const misfits = await misfitsAmong(means, members, record);
    if (misfits[0] === undefined) break;
    if (tries < TRIES) continue;
    // The kept pair is worth staying with, unless clients read an index that holds its own signature.
    const needed = misfits.find(
      (path) =>
        record.files?.[slot(path)] && signedBy(path, wanted.group) === indexAmong(members)?.wanted.path,
    );
    if (needed !== undefined && !mayDropProof) throw new MixedPair(needed);
    for (const path of misfits) members.delete(path);
    break;
  }

  const index = indexAmong(members);
  if (!index) return undefined;
  const content = index.fetched?.content;
  const read = wanted.parts;
  const parts = content && read ? await reading(index.wanted.path, () => read(content)) : record.parts;
  return { downloads: new Map([...members, ...(await fetchParts(means, parts ?? [], record))]), parts };
}

async function fetchMembers(
  means: GenerationMeans,
  { group }: Wanted,
  { files }: PathRecord,
): Promise<Members> {
  const members: Members = new Map();
  for (const path of group) {
    const signed = signedBy(path, group);
    const kept = files?.[slot(path)];
    // A 403 for what was served before is a refusal, and so is one for the last place where the index could be.
    const hasOther = group.some(
      (each) => each !== path && !signedBy(each, group) && members.get(each) !== null,
    );
    const options = { kept, isOptional: !kept && (signed !== undefined || hasOther) };
    const found =
      signed && !members.get(signed) ? null : await download(means, routeOf(means.mirror, path), options);
    members.set(path, found);
  }
  return members;
}

/** The signatures that are not of their index. */
async function misfitsAmong(
  means: GenerationMeans,
  members: Members,
  { files, replaced }: PathRecord,
): Promise<string[]> {
  const bytesOf = async ({ fetched, file }: Download): Promise<Buffer> => {
    const content = fetched?.content ?? (await means.keeper.contentOf(file));
    return content ? buffer(content.bytes()) : Buffer.alloc(0);
  };
  const isNew = ({ wanted, file }: Download): boolean => files?.[slot(wanted.path)]?.sha256 !== file.sha256;

  const misfits = [];
  for (const [path, proof] of members) {
    const index = members.get(signedBy(path, [...members.keys()]) ?? "");
    if (!proof || !index || !(isNew(proof) || isNew(index))) continue;
    const isSmall = Math.max(index.file.size, proof.file.size) <= BYTES.parsedIndex;
    let isPair = isSmall ? fits(path, await bytesOf(proof), await bytesOf(index)) : undefined;
    if (isPair === undefined) {
      // Then they must change together, and the index must still be the same after its signature.
      const again = await download(means, index.wanted, { kept: index.file });
      const together = files?.[slot(path)]
        ? isNew(proof) === isNew(index)
        : !replaced?.some(({ file }) => file.blob === proof.file.blob);
      isPair = together && again?.file.sha256 === index.file.sha256;
    }
    if (!isPair) misfits.push(path);
  }
  return misfits;
}

/** The successors of the parts that clients use. Without them, an outage would leave the new index with nothing behind it. */
async function fetchParts(
  means: GenerationMeans,
  parts: readonly Part[],
  record: PathRecord,
): Promise<Members> {
  const roleOf = ({ role, path }: Part): string => role ?? path;
  const before = new Map(record.parts?.map((part) => [roleOf(part), part]));
  const downloads: Members = new Map();
  for (const part of parts) {
    const old = before.get(roleOf(part));
    const file = old && record.files?.[slot(old.path)];
    const wanted = routeOf(means.mirror, part.path);
    if (old?.path === part.path && old.digest === part.digest && file !== undefined)
      downloads.set(part.path, file && { wanted, file });
    else if (file || part.isNeeded) {
      const found = await download(means, wanted, { claim: part });
      if (!found && file)
        throw new FetchFailure(503, `The upstream lacks ${part.path}, which its index names.`);
      downloads.set(part.path, found);
    }
  }
  return downloads;
}
