import { DEFINITIONS, type Kind } from "../kinds";
import { layoutOf } from "../kinds/catalogue";
import {
  below,
  Broken,
  type Client,
  isFolder,
  list,
  type Listing,
  MAX_DEPTH,
  MAX_LISTINGS,
  rankFolders,
  Unknown,
} from "../kinds/common/probing";

const ARCHITECTURES = ["x86_64", "amd64", "aarch64", "arm64"];
const SKIPPED = new Set(Object.values(DEFINITIONS).flatMap(({ probe }) => probe.skipped ?? []));

/** What the site file says of where a mirror's repositories are. */
export interface Location {
  readonly path?: string | undefined;
  readonly releases: readonly string[];
  /** A mirror in `s3` has no listings, so a folder that is not found proves nothing. */
  readonly store?: string | undefined;
  readonly sample?: string | undefined;
}

/** The folders that `path` may mean. Without a release to fill in, the one above its placeholder. */
export function startingPoints(root: URL, { path = "", releases: [release] }: Location): URL[] {
  const filled =
    release === undefined ? path.replace(/[^/]*\{release\}.*/, "") : path.replaceAll("{release}", release);
  const paths = new Set(ARCHITECTURES.map((arch) => filled.replaceAll("{arch}", arch)));
  return [...paths].map((each) => below(root, `${each}/`));
}

/** Lists folders depth first, the most promising first. `exhausted` says whether it saw them all. */
class Walk {
  exhausted = true;
  private left = MAX_LISTINGS;

  constructor(
    private readonly client: Client,
    private readonly release?: string,
  ) {}

  async *from(folder: URL, depth = 0): AsyncGenerator<Listing> {
    if (depth > MAX_DEPTH || this.left === 0) {
      this.exhausted = false;
      return;
    }
    this.left--;
    const listing = await list(this.client, folder);
    if (!listing) return;
    yield listing;
    for (const { name, url } of rankFolders(listing, this.release)) {
      if (SKIPPED.has(name)) this.exhausted = false;
      else yield* this.from(url, depth + 1);
    }
  }
}

async function expectFiles(client: Client): Promise<void> {
  const walk = new Walk(client);
  let exists = false;
  for await (const { complete, entries } of walk.from(client.root)) {
    if (!complete || !entries.every(isFolder)) return;
    exists = true;
  }
  if (walk.exhausted) throw new Broken(`${client.root.pathname} is ${exists ? "empty" : "missing"}.`);
}

/** Finds one repository and checks it. */
export async function findAndCheck(client: Client, location: Location, kind: Kind): Promise<void> {
  const { probe } = DEFINITIONS[kind];
  const [release] = location.releases;
  const listable = location.store !== "s3";
  const guess = async (start: URL, listing?: Listing): Promise<boolean> => {
    for (const path of ["", ...(probe.usual ?? [])]) {
      const folder = below(start, path);
      if (await probe.check({ client, release, folder, listing: path ? undefined : listing })) return true;
    }
    return false;
  };

  const walk = new Walk(client, release);
  for (const start of startingPoints(client.root, location)) {
    let listed = false;
    for await (const listing of listable ? walk.from(start) : []) {
      const { url: folder, complete, entries } = listing;
      const marked = entries.some(({ name }) => probe.marker.test(name));
      if (!listed && !complete) {
        if (await guess(folder, listing)) return;
      } else if ((marked || !complete) && (await probe.check({ client, release, folder, listing }))) return;
      listed = true;
    }
    if (!listed && (await guess(start))) return;
  }
  if (listable) await expectFiles(client);
  throw new Unknown(
    `Found no ${kind} repository in ${client.root.pathname}. Set or correct the mirror's \`path\` and \`releases\`.`,
  );
}

/** The same for an on-demand mirror, by the catalogue's layout: a search would have it fetch all that is looked at. */
export async function checkKnownPlaces(
  client: Client,
  location: Location & { readonly name: string },
  kind: Kind,
): Promise<void> {
  const { probe } = DEFINITIONS[kind];
  const layout = layoutOf(location.name, kind);
  const [given] = location.releases.length > 0 ? location.releases : (layout.releases ?? []);
  const placed = probe.placeIn?.(layout, given ?? "stable");
  const release = placed?.release ?? given;
  const path = location.path ?? placed?.path ?? layout.path;
  for (const start of startingPoints(client.root, { path, releases: given ? [given] : [] }))
    for (const folder of ["", ...(probe.usual ?? [])].map((each) => below(start, each)))
      if (await probe.check({ client, release, folder, listing: undefined, sample: location.sample })) return;
  if (location.sample !== undefined)
    throw new Broken(
      `${client.root.pathname} has no ${location.sample}. Check the mirror's \`upstream\` and \`sample\`.`,
    );
  throw new Unknown(
    `Found no ${kind} package to try in ${client.root.pathname}. Check the mirror's \`upstream\`, and set its \`sample\`, or its \`path\` and \`releases\`.`,
  );
}
