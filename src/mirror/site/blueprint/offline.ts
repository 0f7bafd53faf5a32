import { formatGit } from "../../../support/sources/address";
import { fetchedHash } from "../../../support/sources/git-sync";
import { cachedTree } from "../../../support/sources/tree";
import { inherit } from "./inherit";
import { BlueprintPins } from "./pins";
import type { Draft } from "../layer";

class NotCached extends Error {}

/** Lays a site over its blueprints without fetching any. Returns undefined when one isn't in the cache. */
export function inheritOffline(draft: Draft): Draft | undefined {
  try {
    return inherit(draft, (address) => {
      const pins = new BlueprintPins(draft.file);
      const pin = pins.find(formatGit(address));
      if (pin && !(fetchedHash(pin.commit) && cachedTree(pin.hash))) throw new NotCached();
      return pins.open(address);
    });
  } catch (error) {
    if (error instanceof NotCached) return undefined;
    throw error;
  }
}
