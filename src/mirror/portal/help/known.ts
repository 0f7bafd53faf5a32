import type { Kind } from "../../site/model";

/** What a well-known name tells of its repository. The site file's `path` and `releases` come first. */
export interface Known {
  /** Newest first. */
  readonly releases?: readonly string[];
  readonly path?: string;
  /** apt's components, or apk's repositories. */
  readonly parts?: readonly string[];
  /** apt: what follows the release in each suite's name. */
  readonly suites?: readonly string[];
  /** yum: the folders below `path` that hold a repository each, by id. */
  readonly folders?: Readonly<Record<string, string>>;
  /** The signing key: absolute if the system brings it, and otherwise from the top of the mirror. */
  readonly key?: string;
  /** pacman: the file that lists the servers, where the system has one for this repository. */
  readonly list?: string;
}

const KEYRINGS = "/usr/share/keyrings";
const RPM_KEYS = "/etc/pki/rpm-gpg/RPM-GPG-KEY";

const debian: Known = {
  releases: ["trixie", "bookworm"],
  parts: ["main", "contrib", "non-free", "non-free-firmware"],
  key: `${KEYRINGS}/debian-archive-keyring.gpg`,
};
const ubuntu: Known = {
  releases: ["resolute", "noble", "jammy"],
  parts: ["main", "restricted", "universe", "multiverse"],
  suites: ["", "-updates", "-backports"],
  key: `${KEYRINGS}/ubuntu-archive-keyring.gpg`,
};
const enterprise: Known = {
  releases: ["10", "9"],
  path: "{release}",
  folders: { baseos: "BaseOS/$basearch/os", appstream: "AppStream/$basearch/os" },
};
const MIRRORLIST = "/etc/pacman.d/mirrorlist";

// prettier-ignore
const KNOWN = new Map<`${Kind} ${string}`, Known>([
  ["apt debian", { ...debian, suites: ["", "-updates"] }],
  ["apt debian-security", { ...debian, suites: ["-security"] }],
  ["apt ubuntu", ubuntu],
  ["apt ubuntu-ports", ubuntu],
  ["apt docker-ce", { releases: debian.releases, path: "linux/debian", parts: ["stable"], key: "linux/debian/gpg" }],
  ["apt kali", { releases: ["kali-rolling"], parts: debian.parts, key: `${KEYRINGS}/kali-archive-keyring.gpg` }],
  ["apt linuxmint", { parts: ["main", "upstream", "import", "backport"] }],
  ["apt raspbian", { releases: debian.releases, path: "raspbian", parts: ["main", "contrib", "non-free", "rpi"], key: `${KEYRINGS}/raspbian-archive-keyring.gpg` }],
  ["yum almalinux", { ...enterprise, key: `${RPM_KEYS}-AlmaLinux-{release}` }],
  ["yum rocky", { ...enterprise, key: `${RPM_KEYS}-Rocky-{release}` }],
  ["yum centos-stream", { ...enterprise, path: "{release}-stream" }],
  ["yum docker-ce", { releases: ["10", "9"], path: "linux/centos/{release}/{arch}/stable", key: "linux/centos/gpg" }],
  ["yum epel", { releases: ["10", "9", "8"], path: "{release}/Everything/{arch}", key: "RPM-GPG-KEY-EPEL-{release}" }],
  ["yum fedora", { folders: { releases: "releases/{release}/Everything/$basearch/os", updates: "updates/{release}/Everything/$basearch" }, key: `${RPM_KEYS}-fedora-{release}-$basearch` }],
  ["yum rpmfusion", { path: "free/fedora", folders: { free: "releases/{release}/Everything/$basearch/os", updates: "updates/{release}/$basearch" } }],
  ["pacman archlinux", { path: "$repo/os/{arch}", list: MIRRORLIST }],
  ["pacman archlinuxarm", { path: "{arch}/$repo", list: MIRRORLIST }],
  ["pacman manjaro", { releases: ["stable", "testing", "unstable"], path: "{release}/$repo/{arch}", list: MIRRORLIST }],
  ["pacman archlinuxcn", { path: "{arch}" }],
  ["pacman blackarch", { path: "$repo/os/{arch}" }],
  ["apk alpine", { path: "{release}", parts: ["main", "community"] }],
]);

export const knownOf = (kind: Kind, name: string): Known => KNOWN.get(`${kind} ${name}`) ?? {};
