import type { Kind } from "../kinds";
import type { Secret } from "../site/schema/secret";

/** One mirror, as the functions know it. */
export interface OnDemandMirror {
  readonly name: string;
  readonly kinds: readonly Kind[];
  /** Ends in a slash. */
  readonly upstream: string;
  /** Seconds for which an index is served before the upstream is asked again. */
  readonly refresh: number;
  readonly credentials?: Secret | undefined;
  /** Further hosts that may have a private address. */
  readonly privateHosts: readonly string[];
}

/** Where Terraform puts the settings, in the store. No mirror's name starts with an underscore. */
export const SETTINGS_KEY = "_settings.json";

export interface OnDemandSettings {
  readonly version: 1;
  readonly mirrors: readonly OnDemandMirror[];
  /** For the User-Agent, so that an upstream knows whom to tell. */
  readonly contact?: string | null | undefined;
}
