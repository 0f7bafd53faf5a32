import type { MirrorState, MirrorStates } from "./state";

export interface MirrorzSite {
  /** The site's short name. */
  readonly name: string;
  readonly url: string;
  readonly title?: string;
  /** An email address or a URL. */
  readonly contact?: string;
}

interface MirrorzMirror {
  readonly name: string;
  readonly description?: string;
  /** Published as `publicUpstream` gives it. */
  readonly upstream?: string;
}

/** The content of `static/images.json`: each mirror's current installation images. */
export type Images = Readonly<
  Record<string, readonly { readonly name: string; readonly path: string; readonly size?: number }[]>
>;

/** The content of `/mirrorz.json`, in the MirrorZ federation's format. Without a status, every mirror's state is unknown. */
export function mirrorz(
  site: MirrorzSite,
  mirrors: readonly MirrorzMirror[],
  states: MirrorStates | undefined,
  images: Images = {},
): object {
  const listed = mirrors.filter(({ name }) => states?.get(name)?.activity !== "disabled");
  const imagesOf = new Map(Object.entries(images));
  const { contact } = site;
  return {
    version: 1.7,
    site: {
      url: site.url.replace(/\/$/, ""),
      abbr: site.name,
      name: site.title,
      ...(contact && (/^https?:/i.test(contact) ? { issue: contact } : { email: contact })),
    },
    info: listed.flatMap(({ name: distro }) => {
      const urls = (imagesOf.get(distro) ?? []).map(({ name, path }) => ({ name, url: path }));
      return urls.length > 0 ? { distro, category: "os", urls } : [];
    }),
    mirrors: listed.map(({ name, description = "", upstream = "" }) => ({
      cname: name,
      url: `/${name}`,
      status: statusTokens(states?.get(name)),
      desc: description,
      help: `/help/${name}.html`,
      upstream: publicUpstream(upstream),
      size: states?.get(name)?.size ?? "",
    })),
  };
}

/** An upstream without the parts that may hold a credential. Only rsync keeps its path: any other may hold a token. */
export function publicUpstream(upstream: string): string {
  const [, scheme = "", rest = ""] = /^([a-z][a-z0-9+.-]*:\/\/)?(.*)/is.exec(upstream) ?? [];
  if (/^(rsync:\/\/)?$/i.test(scheme)) return scheme + rest.replace(/^[^/]*@/, "").replace(/[?#].*/s, "");
  const [, host, path = ""] =
    /^(?:[^/?#]*@)?((?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?)([/?#].*)?$/is.exec(rest) ?? [];
  // If a password holds a "/", what looks like the host is part of it. An "@" that opens a segment is npm's scope.
  const inDoubt = (rest.includes(":") ? /@/ : /[^/]@/).test(path);
  return host === undefined || inDoubt ? "" : `${scheme}${host}/`;
}

function statusTokens(state: MirrorState | undefined): string {
  if (!state) return "U";
  const extra = (letter: string, time?: number): string => (time === undefined ? "" : `${letter}${time}`);
  const previous = extra("O", state.lastSuccess);
  const next = extra("X", state.nextRun);
  switch (state.activity) {
    case "succeeded":
      return `S${state.lastSuccess ?? ""}${next}`;
    case "syncing":
      return `Y${state.lastStarted ?? ""}${previous}`;
    case "preparing":
      return `D${state.lastStarted ?? ""}`;
    case "failed":
      return `F${state.lastEnded ?? ""}${previous}${next}`;
    case "paused":
      return `P${state.lastEnded ?? ""}`;
    default:
      return `U${next}`;
  }
}
