import { readdirSync, statSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { UserError } from "../../../support/errors";
import { didYouMean } from "../../../support/suggest";
import { inside } from "../../../support/sources/address";
import { fetchGit } from "../../../support/sources/git";
import { cachedTree, type Tree } from "../../../support/sources/tree";
import { CONFIGURATION_FILE } from "../language";
import { type ModuleInterface, readModule } from "../module";
import { formatAddress, type RemoteAddress } from "./address";
import { compareOutlines, type InterfaceChange, outline } from "./changes";
import type { Pin, Pins } from "./pins";

export interface RemoteModule {
  readonly module: ModuleInterface;
  /** Where it is in the cache. */
  readonly folder: string;
  readonly pin: Pin;
  /** The `source` and `version` that make Terraform fetch just what was read. */
  readonly call: { readonly source: string; readonly version?: string };
  readonly changes: readonly InterfaceChange[];
}

interface Fetched extends Tree {
  readonly commit?: string;
  readonly version?: string;
  /** The module's folder within the tree. */
  readonly path: string;
}

/** Reads a remote module as the lock file pins it, or afresh. It writes only to the cache. */
export async function readRemote(address: RemoteAddress, pins: Pins, update: boolean): Promise<RemoteModule> {
  const source = formatAddress(address);
  const constraint = address.kind === "registry" ? address.constraint : undefined;
  const held = update ? undefined : pins.find(source, constraint);
  const cached = held && cachedTree(held.hash);
  const fetched = cached
    ? { ...held, ...cached, path: inside(held.folder) }
    : await fetchSource(address, held);
  if (held && fetched.hash !== held.hash) throw pins.mismatch(held, fetched.hash);

  const module = readFetched(fetched, source);
  const { commit, version, hash, path: folder } = fetched;
  const pin = { source, constraint, version, commit, hash, folder, ...outline(module) };
  return {
    module,
    folder: join(fetched.folder, folder),
    pin,
    call:
      address.kind === "git" ? { source: formatAddress({ ...address, ref: commit }) } : { source, version },
    changes: pins.own ? compareOutlines(pins.own, pin) : [],
  };
}

async function fetchSource(address: RemoteAddress, held?: Pin): Promise<Fetched> {
  if (address.kind === "git") {
    return { ...(await fetchGit(address.url, held?.commit ?? address.ref)), path: address.subfolder };
  }
  const { fetchRelease } = await import("./registry");
  const release = await fetchRelease(address, held?.version);
  // `//*` names the only folder at the top of an archive.
  const [only, ...others] = readdirSync(release.folder);
  const root = only && others.length === 0 ? release.root.replace(/^\*(?=\/|$)/, () => only) : release.root;
  return { ...release, path: inside(posix.join(root, address.subfolder)) };
}

function readFetched({ folder, path, outwardLinks }: Fetched, source: string): ModuleInterface {
  const needed = (link: string): boolean =>
    `${path}/`.startsWith(`${link}/`) ||
    (posix.dirname(link) === (path || ".") && CONFIGURATION_FILE.test(posix.basename(link)));
  const link = outwardLinks.find(needed);
  if (link)
    throw new UserError("invalid-module", {
      message: `In ${source}, the link "${link}" leaves the repository.`,
    });

  let reached = folder;
  for (const name of path.split("/").filter(Boolean)) {
    if (!statSync(join(reached, name), { throwIfNoEntry: false })?.isDirectory()) {
      throw new UserError("not-found", {
        message: `${source} has no folder "${path}".`,
        fix: didYouMean(name, readdirSync(reached)),
      });
    }
    reached = join(reached, name);
  }

  try {
    return readModule(reached);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // A path into the cache would tell the user nothing.
    throw new UserError(
      error.code,
      error.problems.map(({ message, fix, at }) => ({
        message: `In ${source}: ${message.replaceAll(reached, path || "the root").replaceAll(`${folder}/`, "")}`,
        fix,
        at: at && at.file !== reached ? { ...at, file: relative(folder, at.file) } : undefined,
      })),
    );
  }
}
