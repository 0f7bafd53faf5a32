// Pieces of the caching rules' patterns.

export const re = String.raw;

/** A lookahead: the next name has none of these as a word, in any case. */
export const without = (words: string): string => re`(?![^/]*(?<![A-Za-z])(?i:${words})(?![A-Za-z]))`;

export const NO_ALIAS = without("latest|current|daily|weekly|nightly|pending|edge|snapshots?");
/** Any folders. Where a format names folders after packages, `latest` is just a package. */
export const ANY = "(?:[^/]+/)*";
/** Folders, none of which is an alias. */
export const FIXED = `(?:${NO_ALIAS}[^/]+/)*`;
/** A lookahead: a file outside a pool is no alias. `edge` and `daily` are too common in packages' names to count. */
export const LOOSE = without("latest|current|nightly");

export const DIGEST = "[0-9a-f]{32,128}";
export const DATE = re`\d{4}-\d\d-\d\d`;
export const ARCHIVE = re`\.(?:tar\.(?:gz|bz2|xz|zst|lzma)|tgz|zip)`;
export const PROOF = re`(?:\.(?:asc|sig|md5|sha1|sha256|sha512))?`;
/** The rest of a name from its version on. Build tools publish a -SNAPSHOT again and again. */
export const VERSION = re`\d(?![^/]*(?:SNAPSHOT|[-_.+~](?:latest|current)[-_.]))[^/]*`;
