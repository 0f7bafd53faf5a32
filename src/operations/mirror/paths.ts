import { rewrittenStart } from "../../mirror/on-demand/front/request";
import { UserError } from "../../support/errors";
import { hints } from "../../support/hints";

// CloudFront's quotas, which count every invalidation in progress.
const MAX_PATHS = 3000;
const MAX_WILDCARDS = 15;
const MAX_LENGTH = 4000;

/** What is not ASCII or is unsafe by RFC 1738. CloudFront wants these encoded, and nothing else. */
const UNSAFE = /[^\w$&'()+,./:;=@!-]/gu;

export interface PurgePaths {
  /** As CloudFront takes them. */
  readonly paths: readonly string[];
  /** Paths that can be purged only by a wildcard over their folder. */
  readonly widened: readonly { readonly given: string; readonly path: string }[];
  /** The hosts of the URLs that were given. */
  readonly hosts: readonly string[];
}

/** Turns paths and URLs, each of which may end in `*`, into one invalidation. `all` allows `/*`. `onDemand` names those mirrors. */
export function purgePaths(
  given: readonly string[],
  { all = false, onDemand = [] }: { all?: boolean; onDemand?: readonly string[] } = {},
): PurgePaths {
  const read = given.map(readPath);
  const wanted = [
    ...new Set(read.flatMap(({ paths }) => paths).flatMap((path) => [path, ...rewritten(path, onDemand)])),
  ];
  const prefixes = wanted.filter((path) => path.endsWith("*")).map((path) => path.slice(0, -1));
  const paths = wanted.filter(
    (path) => !prefixes.some((prefix) => path.startsWith(prefix) && path !== `${prefix}*`),
  );

  if (paths.includes("/*") && !all) {
    throw new UserError("not-approved", {
      message: "This would purge /*, the whole cache, and send every download to the servers.",
      fix: `Name less, or ${hints().turnOn("yes")}.`,
    });
  }
  const wildcards = paths.filter((path) => path.endsWith("*")).length;
  checkCount(wildcards, MAX_WILDCARDS, "wildcards");
  checkCount(paths.length - wildcards, MAX_PATHS, "paths");
  return {
    paths,
    widened: read.flatMap(({ widened }) => widened ?? []),
    hosts: [...new Set(read.flatMap(({ host }) => host ?? []))],
  };
}

/** The edge function rewrites the paths of an on-demand mirror, and CloudFront wants both forms invalidated. */
function rewritten(path: string, mirrors: readonly string[]): string[] {
  const [, mirror = "", rest = "", star] = /^\/([^/]+)\/([^*]*)(\*?)$/.exec(path) ?? [];
  if (!mirrors.includes(mirror)) return [];
  // npm asks for a scoped package with its slash escaped.
  const spelt = new Set([rest, rest.replace(/^(@[^/]+)\/(?=[^/]*$)/, "$1%2f")]);
  return [...spelt].map((each) => `${rewrittenStart(mirror, each)}${star ? "*" : "/*"}`);
}

function checkCount(count: number, limit: number, noun: string): void {
  if (count <= limit) return;
  throw new UserError("too-large", {
    message: `This takes ${count} ${noun}, and CloudFront allows ${limit} at a time.`,
    fix: "Purge a folder that holds several, as in /debian/pool/*.",
  });
}

function readPath(given: string): {
  paths: string[];
  host?: string;
  widened?: PurgePaths["widened"][number];
} {
  const refuse = (fault: string, fix: string): never => {
    throw new UserError("invalid-argument", {
      message: `${JSON.stringify(given.slice(0, 200))} ${fault}.`,
      fix,
    });
  };
  const url = /^https?:\/\//i.test(given) && URL.canParse(given) ? new URL(given) : undefined;
  // The query is no part of the cache key.
  const path = url?.pathname ?? given.replace(/\?.*/s, "");
  const star = path.endsWith("*") ? "*" : "";
  const stem = star ? path.slice(0, -1) : path;
  if (!stem.startsWith("/")) refuse("is neither a path nor a URL", "Start it with / or https://.");
  if (stem.includes("*"))
    refuse("has a * before its end", "Put the wildcard last, or write a literal one as %2A.");
  if (/\p{Cc}|\/\.\.?(\/|$)/u.test(path))
    refuse("holds a control character, . or ..", "Write it as a client asks for it.");

  const tilde = stem.search(/~|%7e/i);
  const kept = tilde < 0 ? stem : stem.slice(0, stem.lastIndexOf("/", tilde) + 1);
  const ending = tilde < 0 ? star : "*";
  const paths = spellings(kept).map((spelling) => spelling + ending);
  if (paths.some(({ length }) => length > MAX_LENGTH))
    refuse(`is longer than ${MAX_LENGTH} characters once encoded`, "End a shorter start of it with *.");
  return { paths, host: url?.host, widened: tilde < 0 ? undefined : { given, path: `${encode(kept)}*` } };
}

/** Percent-encodes a path, and leaves what is already encoded as it is. */
function encode(path: string): string {
  return path.replace(UNSAFE, (char, at: number) =>
    /^%[\da-f]{2}/i.test(path.slice(at, at + 3))
      ? char
      : Buffer.from(char).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

/** The path with `+` in each of the three ways that clients write it, since a cache keeps each apart. */
function spellings(path: string): string[] {
  const typed = encode(path);
  return [typed, ...["+", "%2B", "%2b"].map((plus) => typed.replace(/\+|%2b/gi, plus))];
}
