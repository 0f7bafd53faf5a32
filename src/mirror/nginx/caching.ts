import type { Kind } from "../site/model";
import { DAY } from "../../support/units";

/** In seconds. Versioned files are not kept for a year, because upstreams do republish. */
export const LIFETIMES = {
  signed: 0,
  mutable: 60,
  versioned: 7 * DAY,
  hashed: 365 * DAY,
  missing: 10,
} as const;

/** PCRE patterns, each for a whole path below the mirror's own folder. A path that matches none is mutable. */
interface Rules {
  /**
   * Indexes that vouch for each other, or name packages that the next sync deletes. Each expires on its own at each
   * edge, so any lifetime above zero lets a client see a mixed set.
   */
  readonly signed?: readonly string[];
  /** Other indexes, which the rule of another kind in the same mirror must not claim. */
  readonly mutable?: readonly string[];
  /** The path holds a digest of the content, so no alias on the way can change it. */
  readonly hashed?: readonly string[];
  readonly versioned?: readonly string[];
}

const re = String.raw;

/** Looks ahead: the next name has none of these as a word. */
const without = (words: string): string => re`(?![^/]*(?<![A-Za-z])(?i:${words})(?![A-Za-z]))`;

const NO_ALIAS = without("latest|current|daily|weekly|nightly|pending|edge|snapshots?");
/** Any folders. Where a format names folders after packages, `latest` is just a package. */
const ANY = "(?:[^/]+/)*";
/** Folders, none of which is an alias. */
const FIXED = `(?:${NO_ALIAS}[^/]+/)*`;
/** Starts a file name that lies outside a pool. `edge` and `daily` are too common in packages' names to count. */
const LOOSE = without("latest|current|nightly");

const DIGEST = "[0-9a-f]{32,128}";
const DATE = re`\d{4}-\d\d-\d\d`;
const ARCHIVE = re`\.(?:tar\.(?:gz|bz2|xz|zst|lzma)|tgz|zip)`;
const PROOF = re`(?:\.(?:asc|sig|md5|sha1|sha256|sha512))?`;
/** The rest of a name from its version on. Build tools publish a -SNAPSHOT again and again. */
const VERSION = re`\d(?![^/]*(?:SNAPSHOT|[-_.+~](?:latest|current)[-_.]))[^/]*`;

const DEB = re`[^/_]+_${VERSION}\.[ud]?deb`;
const DEB_SOURCE = re`[^/_]+_${VERSION}(?:\.dsc|\.diff\.gz|${ARCHIVE})${PROOF}`;
const RPM = re`[^/]+-(?![^/]*SNAPSHOT)[^/-]*\d[^/-]*-[^/-]*\d[^/-]*\.\w+\.d?rpm`;
const PYTHON_FILE = re`(?:\.(?:whl|egg|exe|msi|rpm)|${ARCHIVE})(?:\.metadata|\.asc)?`;

const RULES: Readonly<Record<Kind, Rules>> = {
  apt: {
    signed: [
      `${ANY}dists/${ANY}(?:dep11|cnf|i18n)/[^/]+`,
      re`${ANY}(?:InRelease|Release|Packages|Sources|Index|(?:Contents|Translation)-[\w@-]+)(?:\.\w+)?`,
    ],
    hashed: [`${ANY}by-hash/[^/]+/${DIGEST}`],
    versioned: [
      `${FIXED}pool/${ANY}(?:${DEB}|${DEB_SOURCE})`,
      `${FIXED}${LOOSE}${DEB}`,
      re`${FIXED}[^/]+\.diff/(?:T-)?${DATE}-[^/]+\.gz`,
      re`${FIXED}installer-[^/]+/\d{8}[^/]*/${FIXED}[^/]+`,
    ],
  },
  yum: {
    signed: [`${ANY}repodata/(?!${DIGEST}-)[^/]+`],
    hashed: [`${ANY}repodata/${DIGEST}-[^/]+`],
    versioned: [`${FIXED}(?:Packages|drpms|pool)/${ANY}${RPM}`, `${FIXED}${LOOSE}${RPM}`],
  },
  pacman: {
    signed: [re`${ANY}[^/]+\.(?:db|files|links)(?:\.tar(?:\.\w+)?)?(?:\.old)?(?:\.sig)?`],
    versioned: [re`${FIXED}[^/]+-[^/-]*\d[^/-]*-[\d.]+-\w+\.(?:pkg|src)\.tar(?:\.\w+)?(?:\.sig)?`],
  },
  // Outside a release's branch, packages are rebuilt under the same name.
  apk: {
    signed: [re`${ANY}APKINDEX[^/]*`],
    versioned: [
      re`${FIXED}v\d+\.\d+/${FIXED}[^/]+-\d[^/-]*-r\d+\.apk`,
      re`${FIXED}v\d+\.\d+/releases/[^/]+/alpine-[a-z-]+-\d+\.\d+\.\d+[^/]+`,
    ],
  },
  pypi: {
    // A project's name may look like a file's.
    mutable: [re`${ANY}(?:simple|json)/[^/]+(?:/index\.\w+)?`],
    hashed: [`${ANY}[0-9a-f]{2}/[0-9a-f]{2}/[0-9a-f]{60}/[^/]+${PYTHON_FILE}`],
    versioned: [
      `${FIXED}packages/${ANY}[^/]+-${VERSION}${PYTHON_FILE}`,
      re`${FIXED}[^/-]+-\d[^/-]*(?:-[^/-]+){3,4}\.whl(?:\.metadata)?`,
    ],
  },
  conda: {
    mutable: [re`${ANY}(?:(?:current_)?repodata|channeldata|patch_instructions)[._][^/]+`],
    hashed: [re`${ANY}${DIGEST}\.msgpack\.zst`],
    versioned: [
      re`${FIXED}[^/]+-v?\d[^/-]*-[^/-]+\.(?:conda|tar\.bz2)`,
      re`${FIXED}(?:Anaconda|Miniconda|Miniforge)\d?-(?:py\d+_)?\d+\.${VERSION}\.(?:sh|exe|pkg)`,
    ],
  },
  rubygems: {
    mutable: [`${ANY}info/[^/]+`],
    versioned: [
      re`${FIXED}gems/[^/]+-\d[^/]*\.gem`,
      re`${FIXED}quick/Marshal\.[\d.]+/[^/]+-\d[^/]*\.gemspec\.rz`,
    ],
  },
  node: {
    versioned: [
      re`${FIXED}(?:nightly/)?v\d+\.\d+\.\d+(?:-[a-z0-9.-]*\d[a-z0-9]*)?/${FIXED}[^/]+`,
      re`${FIXED}node-v\d+\.\d+\.\d+[^/]*${ARCHIVE}`,
    ],
  },
  npm: { versioned: [re`${ANY}-/(?:@[^/]+/)?[^/]+-\d+\.\d+\.\d+(?![^/]*SNAPSHOT)[^/]*\.tgz`] },
  // Binaries are rebuilt under one version, so only sources last.
  cran: {
    versioned: [
      re`${FIXED}src/contrib/(?:Archive/[^/]+/|${FIXED})[^/_]+_\d[\d.-]*\.tar\.gz`,
      re`${FIXED}src/base/R-\d+/R-\d+\.\d+\.\d+${ARCHIVE}`,
    ],
  },
  cpan: {
    versioned: [
      re`${FIXED}(?:authors/id|modules/by-[a-z]+)/${ANY}[^/]+[-_.]v?${VERSION}(?:${ARCHIVE}|\.meta|\.readme)`,
      re`${FIXED}src/5\.0/perl-5\.\d+\.\d+(?:-RC\d+)?${ARCHIVE}`,
    ],
  },
  // TeX Live's archive/NAME.tar.xz is a link to the newest revision.
  ctan: {
    versioned: [re`${FIXED}[^/]+\.r\d+\.tar\.xz`, re`${FIXED}texlive\d{4}-\d{8}\.iso${PROOF}`],
  },
  maven: {
    mutable: [re`${ANY}maven-metadata[^/]*\.xml[^/]*`],
    // ARTIFACT/VERSION/ARTIFACT-VERSION...
    versioned: [re`${ANY}([^/]+)/${without("snapshot|latest")}(?=[^/]*\d)([^/]+)/\1-\2[-.][^/]+`],
  },
  rustup: {
    versioned: [
      `${FIXED}dist/${DATE}/[^/]+`,
      re`${FIXED}dist/(?!channel-)[^/]+-\d+\.\d+\.\d+(?:-[^/]+)?(?:${ARCHIVE}|\.msi|\.pkg)${PROOF}`,
      re`${FIXED}archive/\d+\.\d+\.\d+/[^/]+/[^/]+`,
    ],
  },
  iso: {
    versioned: [
      // openSUSE's -Media is a link to the newest build.
      re`${FIXED}${NO_ALIAS}${without("media|testing")}[^/]*(?:\d\.\d|\d{8})[^/]*\.iso${PROOF}`,
      // Cloud images are rebuilt under their release's number, so only a date or a third number pins one.
      re`${FIXED}${NO_ALIAS}[^/]*(?:\d\.\d+\.\d|\d-\d+\.\d+[-.]|\d{8}|${DATE})[^/]*\.(?:img|qcow2|raw|vhdx?|vmdk|ova|box)(?:\.(?:gz|xz|zst))?${PROOF}`,
    ],
  },
  files: {},
};

export interface CachingRule {
  /** Matches a whole request path, whatever the mirror is called. */
  readonly pattern: string;
  readonly seconds: number;
}

/** The rules for a mirror that holds these kinds. The first that matches decides. */
export function cachingRules(kinds: readonly Kind[]): CachingRule[] {
  return (["signed", "mutable", "hashed", "versioned"] as const).flatMap((lifetime) =>
    kinds
      .flatMap((kind) => RULES[kind][lifetime] ?? [])
      .map((pattern) => ({ pattern: re`^/[^/]+/${pattern}\z`, seconds: LIFETIMES[lifetime] })),
  );
}
