import { placed, placing, UserError } from "../../support/errors";
import { hints } from "../../support/hints";
import {
  FOLDER_PATH,
  formatAddress,
  parseAddress,
  type RemoteAddress,
} from "../../toolkit/hcl/source/address";
import type { InterfaceChange } from "../../toolkit/hcl/source/changes";
import { pinnedKeys, type Pins, pinsAt } from "../../toolkit/hcl/source/pins";
import type { RemoteModule } from "../../toolkit/hcl/source/remote";
import type { App } from "../../mirror/site/resolve/apps";
import { quote } from "../../support/secrets/names";

export const SHIPPED = "mirrorform:";
/** Starts the key of an app's pin. The source follows, so that stages can run different versions. */
const KEY = "app ";

type Source = App["source"];

export interface PinnedModule {
  readonly source: string;
  readonly version?: string;
  readonly commit?: string;
  /** Since the previous pin. */
  readonly changes: readonly InterfaceChange[];
}

/** Returns the address of a remote module. Nothing for a folder, or for a module that mirrorform ships. */
export function remoteAddress({ text, version, at }: Source): RemoteAddress | undefined {
  const address = placing(at, () => parseAddress(text, version));
  if (address.kind !== "local") return address;
  if (FOLDER_PATH.test(text) || text.startsWith(SHIPPED)) return undefined;
  throw new UserError("invalid-site", {
    message: `${quote(text)} is not a module source.`,
    fix: `Write ./folder, git::URL//folder?ref=TAG, namespace/name/provider or ${SHIPPED}NAME.`,
    at,
  });
}

/** The module that the lock file pins, from the cache if it is there. */
export async function fetchPinned(address: RemoteAddress, source: Source): Promise<RemoteModule> {
  const pins = pinsOf(address, source);
  if (!pins.own) {
    const message = `The module ${formatAddress(address)} is not pinned.`;
    const fix = `Run ${hints().command("pin")}, and commit the lock file.`;
    throw new UserError("not-pinned", { message, fix, at: source.at });
  }
  return fetchModule(address, source, pins, false);
}

/**
 * Pins the remote modules of the `chosen` apps, and drops the pins that none of `all` needs.
 * Nothing is written until every module has been read.
 */
export async function pinApps(
  lockFile: string,
  { all, chosen, update = false }: { all: readonly App[]; chosen: readonly App[]; update?: boolean },
): Promise<PinnedModule[]> {
  const remote = (apps: readonly App[]): Map<string, { address: RemoteAddress; source: Source }> =>
    new Map(
      apps.flatMap(({ source }) => {
        const address = remoteAddress(source);
        return address ? [[keyOf(address), { address, source }] as const] : [];
      }),
    );
  const needed = remote(all);
  const fetched = new Map<string, RemoteModule>();
  for (const [key, { address, source }] of remote(chosen))
    fetched.set(key, await fetchModule(address, source, pinsOf(address, source), update));

  const unneeded = pinnedKeys(lockFile).filter((key) => key.startsWith(KEY) && !needed.has(key));
  for (const key of [...unneeded, ...fetched.keys()]) pinsAt(lockFile, key).save(fetched.get(key)?.pin);
  return [...fetched.values()].map(({ pin: { source, version, commit }, changes }) => ({
    source,
    version,
    commit,
    changes,
  }));
}

function keyOf(address: RemoteAddress): string {
  const constraint = address.kind === "registry" && address.constraint;
  return `${KEY}${formatAddress(address)}${constraint ? `@${constraint}` : ""}`;
}

function pinsOf(address: RemoteAddress, { lockFile }: Source): Pins {
  return pinsAt(lockFile, keyOf(address), `run ${hints().command("pin --update")}`);
}

async function fetchModule(
  address: RemoteAddress,
  { at }: Source,
  pins: Pins,
  update: boolean,
): Promise<RemoteModule> {
  const { readRemote } = await import("../../toolkit/hcl/source/remote");
  return readRemote(address, pins, update).catch((error: unknown) => {
    throw placed(error, at);
  });
}
