import { DEFINITIONS } from "../kinds";
import { type Lifetime, lifetimeOfPath } from "../kinds/caching";
import type { Form, Protocol, Route } from "../kinds/common/protocol";
import type { OnDemandMirror } from "./settings";

/** A route with the defaults filled in. */
export interface Wanted extends Route {
  readonly path: string;
  readonly changes: boolean;
  readonly lifetime: Lifetime;
  /** The mirror's kinds, as one text. */
  readonly kinds: string;
  /** Starts with the path that names the record. */
  readonly group: readonly [string, ...string[]];
}

export const protocolsOf = ({ kinds }: Pick<OnDemandMirror, "kinds">): Protocol[] =>
  kinds.flatMap((kind) => DEFINITIONS[kind].protocol ?? []);

export const anyProtocol = (mirror: OnDemandMirror, trait: keyof Protocol): boolean =>
  protocolsOf(mirror).some((protocol) => protocol[trait] !== undefined);

/** Asks the mirror's kinds what a path is. The first that knows it decides. */
export function routeOf(mirror: OnDemandMirror, asked: string, form: Form = "any"): Wanted {
  const lifetimeOf = (path: string): Lifetime => lifetimeOfPath(mirror.kinds, `/${mirror.name}/${path}`);
  const mayChange = (path: string): boolean => ["signed", "mutable"].includes(lifetimeOf(path));
  let route: Route | undefined;
  for (const protocol of protocolsOf(mirror)) route ??= protocol.route(asked, { form, mayChange });

  const path = route?.path ?? asked;
  const [first = path, ...others] = route?.group ?? [];
  const changes = route?.changes ?? (others.length > 0 || mayChange(path));
  return {
    ...route,
    path,
    changes,
    lifetime: lifetimeOf(path),
    kinds: mirror.kinds.join(),
    group: [first, ...others],
  };
}

/** The member of the group that `path` is the signature or checksum of, if it is one. */
export const signedBy = (path: string, group: readonly string[]): string | undefined =>
  group.findLast((member) => path.startsWith(`${member}.`));
