import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { asRefusal, causeOf, UserError } from "../../../support/errors";
import { hints } from "../../../support/hints";
import { formatGit, type GitAddress } from "../../../support/sources/address";
import { COMMIT_PATTERN } from "../../../support/sources/git";
import { fetchedHash, fetchGitSync } from "../../../support/sources/git-sync";
import { LOCK_FILE, LockFile } from "../../../support/sources/lock-file";
import { alteredFolder, cachedTree, HASH_PATTERN, type Tree } from "../../../support/sources/tree";

const SECTION = "blueprints";
const CHAIN = z.array(
  z.object({
    source: z.string(),
    commit: z.string().regex(COMMIT_PATTERN),
    hash: z.string().regex(HASH_PATTERN),
  }),
);

export interface Pin {
  /** As asked for, with its ref but without credentials. */
  readonly source: string;
  readonly commit: string;
  /** Of the whole repository. */
  readonly hash: string;
}

export type Fetched = Pin & Tree;

export function pinOf({ source, commit, hash }: Pin): Pin {
  return { source, commit, hash };
}

/** The commits of a site's blueprints, in the lock file beside it and under its name. */
export class BlueprintPins {
  readonly lock: LockFile;
  private readonly key: string;
  private readonly sites: Map<string, { chain: readonly Pin[] }>;

  constructor(siteFile: string) {
    this.lock = new LockFile(join(dirname(siteFile), LOCK_FILE));
    this.key = basename(siteFile);
    this.sites = this.lock.section(SECTION, ({ chain }) =>
      CHAIN.safeParse(chain).success ? undefined : "chain",
    );
  }

  /** From the nearest blueprint to the furthest. */
  get chain(): readonly Pin[] {
    return this.sites.get(this.key)?.chain ?? [];
  }

  /** A site file that was renamed or copied keeps its pins. */
  find(source: string): Pin | undefined {
    const others = [...this.sites.values()].flatMap(({ chain }) => chain);
    return (this.chain.length > 0 ? this.chain : others).find((pin) => pin.source === source);
  }

  save(pins: readonly Pin[]): void {
    const chain = pins.map(pinOf);
    this.lock.set(SECTION, this.key, chain.length > 0 ? { chain } : undefined);
  }

  /** The pinned commit: from the cache, or else fetched. Either way it is held to the pinned hash. */
  open(address: GitAddress, pin = this.find(formatGit(address))): Fetched {
    if (!pin) {
      throw new UserError("not-pinned", {
        message: `The blueprint ${formatGit(address)} is not pinned in ${LOCK_FILE}.`,
        fix: 'Run "mirrorform blueprint update", and commit the lock file.',
      });
    }
    // The cache goes by content, so it alone would not notice another commit in the lock file.
    const known = fetchedHash(pin.commit);
    if (known !== undefined && known !== pin.hash) throw this.mismatch(pin, known);
    const tree = (known === undefined ? undefined : cachedTree(known)) ?? fetchPinned(address, pin);
    if (tree.hash !== pin.hash) throw this.mismatch(pin, tree.hash);
    return { ...tree, ...pinOf(pin) };
  }

  mismatch({ source, commit, hash }: Pin, actual: string): UserError {
    return this.lock.error(
      [SECTION, this.key],
      `The content of ${source} at commit ${commit} is ${actual}, and the lock file has ${hash}.`,
      `Restore the lock file from version control. To pin the new content, run "mirrorform blueprint update" and ${hints().turnOn("allowChanged")}.`,
    );
  }
}

function fetchPinned({ url }: GitAddress, { source, commit, hash }: Pin): Tree {
  const altered = alteredFolder(hash);
  if (altered) {
    throw new UserError("not-pinned", {
      message: `The cached copy of ${source} has been altered.`,
      fix: `Delete ${altered}, and the pinned commit is fetched again.`,
    });
  }
  try {
    return fetchGitSync(url, commit);
  } catch (error) {
    throw new UserError("fetch-failed", {
      message: `The pinned commit of ${source} is not in the cache: ${causeOf(asRefusal(error))}`,
      fix: 'Run this once where git can fetch it. If it is gone, run "mirrorform blueprint update".',
    });
  }
}
