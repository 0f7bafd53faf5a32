import type { Kind } from "../site/model";

/** What a well-known name brings to a site file, in the file's own spelling. */
export interface CatalogueEntry {
  readonly description: string;
  readonly kind: readonly Kind[];
  readonly upstream: string;
  readonly every: string;
  /** Rough, and only where a figure is published. */
  readonly size?: string;
}

/** An entry with what describes it to people. */
export interface CatalogueListing extends Omit<CatalogueEntry, "description"> {
  readonly name: string;
  readonly title: string;
  /** Where the upstream's address is published. */
  readonly source: string;
}

const SOURCES = {
  almalinux: "github.com/AlmaLinux/wiki, docs/Mirrors.md",
  clarkson: "github.com/COSI-Lab/Mirror, configs/mirrors.json",
  ocf: "github.com/ocf/puppet, modules/ocf_mirrors/files/rsyncd.conf",
  ocfJobs: "github.com/ocf/puppet, the sync scripts in modules/ocf_mirrors/",
  sjtug: "github.com/sjtug/mirror-docker-unified, config.*.yaml",
  tuna: "github.com/tuna/tunasync, docs/zh_CN/workers.conf",
  zju: "mirrors.zju.edu.cn/mirrorz.json, as quoted by a third party in November 2026",
};

type Row = [
  name: string,
  title: string,
  kind: Kind[],
  upstream: string,
  source: string,
  every: string,
  size?: string,
];

// Sorted by name, capitals first. Where a project's own server may admit only its official mirrors, the upstream is a
// public mirror. Every size is rounded from SOURCES.zju.
// prettier-ignore
const ROWS: readonly Row[] = [
  ["CPAN", "Perl modules", ["cpan"], "rsync://cpan-rsync.perl.org/CPAN/", SOURCES.tuna, "2h"],
  ["CRAN", "R and its packages", ["cran"], "rsync://cran.r-project.org/CRAN/", SOURCES.tuna, "12h"],
  ["CTAN", "TeX packages and distributions", ["ctan"], "rsync://mirrors.rit.edu/CTAN/", SOURCES.tuna, "12h"],
  ["almalinux", "AlmaLinux packages and images", ["yum", "iso"], "rsync://rsync.repo.almalinux.org/almalinux/", SOURCES.almalinux, "3h", "2TB"],
  ["alpine", "Alpine Linux packages and images", ["apk"], "rsync://rsync.alpinelinux.org/alpine/", SOURCES.tuna, "1h", "5TB"],
  ["apache", "Apache Software Foundation releases", ["files"], "rsync://rsync.apache.org/apache-dist/", SOURCES.ocfJobs, "6h"],
  ["archlinux", "Arch Linux packages and images", ["pacman"], "rsync://mirrors.ocf.berkeley.edu/archlinux/", SOURCES.ocf, "2h", "120GB"],
  ["archlinuxarm", "Arch Linux ARM packages", ["pacman"], "rsync://mirrors.dotsrc.org/archlinuxarm/", SOURCES.sjtug, "3h"],
  ["archlinuxcn", "Arch Linux Chinese community packages", ["pacman"], "rsync://mirrors.ocf.berkeley.edu/archlinuxcn/", SOURCES.ocf, "6h"],
  ["armbian", "Armbian packages", ["apt"], "rsync://rsync.armbian.com/apt/", SOURCES.tuna, "6h"],
  ["blackarch", "BlackArch packages and images", ["pacman"], "rsync://mirrors.ocf.berkeley.edu/blackarch/", SOURCES.ocf, "6h"],
  ["blender", "Blender releases", ["files"], "rsync://mirrors.dotsrc.org/blender/", SOURCES.tuna, "12h"],
  ["centos-stream", "CentOS Stream packages and images", ["yum", "iso"], "rsync://mirrors.ocf.berkeley.edu/centos-stream/", SOURCES.ocf, "6h"],
  ["cygwin", "Cygwin packages", ["files"], "rsync://cygwin.org/cygwin-ftp/", SOURCES.clarkson, "12h"],
  ["debian", "Debian packages", ["apt"], "rsync://mirrors.ocf.berkeley.edu/debian/", SOURCES.ocf, "6h", "2TB"],
  ["debian-cd", "Debian installation images", ["iso"], "rsync://mirrors.ocf.berkeley.edu/debian-cd/", SOURCES.ocf, "24h"],
  ["debian-security", "Debian security updates", ["apt"], "rsync://mirrors.ocf.berkeley.edu/debian-security/", SOURCES.ocf, "2h"],
  ["docker-ce", "Docker Engine packages", ["apt", "yum"], "rsync://mirrors.tuna.tsinghua.edu.cn/docker-ce/", SOURCES.zju, "12h", "1.5TB"],
  ["elpa", "GNU Emacs packages", ["files"], "rsync://elpa.gnu.org/elpa/", SOURCES.ocfJobs, "6h"],
  ["epel", "Extra Packages for Enterprise Linux", ["yum"], "rsync://dl.fedoraproject.org/fedora-epel/", SOURCES.zju, "12h", "950GB"],
  ["fedora", "Fedora Linux packages and images", ["yum", "iso"], "rsync://dl.fedoraproject.org/fedora-enchilada/linux/", SOURCES.sjtug, "12h", "4.5TB"],
  ["freebsd", "FreeBSD releases", ["iso"], "rsync://ftp.dk.freebsd.org/FreeBSD/", SOURCES.ocfJobs, "24h"],
  ["gentoo", "Gentoo source archives and releases", ["files"], "rsync://mirrors.ocf.berkeley.edu/gentoo-distfiles/", SOURCES.ocf, "4h"],
  ["gentoo-portage", "Gentoo ebuild repository", ["files"], "rsync://mirrors.ocf.berkeley.edu/gentoo-portage/", SOURCES.ocf, "6h"],
  ["gimp", "GIMP releases", ["files"], "rsync://mirrors.ocf.berkeley.edu/gimp/", SOURCES.ocf, "12h"],
  ["gnu", "GNU software releases", ["files"], "rsync://ftp.gnu.org/gnu/", SOURCES.ocfJobs, "12h"],
  ["kali", "Kali Linux packages", ["apt"], "rsync://ftp.nluug.nl/kali/", SOURCES.tuna, "6h"],
  ["kali-images", "Kali Linux images", ["iso"], "rsync://ftp.nluug.nl/kali-images/", SOURCES.tuna, "24h"],
  ["kde", "KDE software releases", ["files"], "rsync://rsync.kde.org/kdeftp/", SOURCES.ocfJobs, "6h"],
  ["kernel", "Linux kernel sources", ["files"], "rsync://rsync.kernel.org/pub/linux/kernel/", SOURCES.tuna, "6h"],
  ["libreoffice", "LibreOffice releases", ["files"], "rsync://rsync.documentfoundation.org/tdf-pub/", SOURCES.ocfJobs, "12h"],
  ["linuxmint", "Linux Mint packages", ["apt"], "rsync://rsync-packages.linuxmint.com/packages/", SOURCES.sjtug, "6h"],
  ["linuxmint-cd", "Linux Mint images", ["iso"], "rsync://pub.linuxmint.com/pub/", SOURCES.sjtug, "24h"],
  ["manjaro", "Manjaro packages", ["pacman"], "rsync://mirror.math.princeton.edu/pub/manjaro/", SOURCES.ocfJobs, "4h"],
  ["msys2", "MSYS2 packages and installers", ["pacman"], "rsync://repo.msys2.org/builds/", SOURCES.sjtug, "6h"],
  ["nongnu", "Releases of Savannah's non-GNU projects", ["files"], "rsync://dl.sv.gnu.org/releases/", SOURCES.ocfJobs, "12h"],
  ["openbsd", "OpenBSD releases and packages", ["files"], "rsync://mirrors.ocf.berkeley.edu/openbsd/", SOURCES.ocf, "12h"],
  ["openeuler", "openEuler packages and images", ["yum", "iso"], "rsync://mirrors.ocf.berkeley.edu/openeuler/", SOURCES.ocf, "12h"],
  ["opensuse", "openSUSE packages and images", ["yum", "iso"], "rsync://mirrors.ocf.berkeley.edu/opensuse/", SOURCES.ocf, "6h"],
  ["openwrt", "OpenWrt firmware and packages", ["files"], "rsync://rsync.openwrt.org/downloads/", SOURCES.sjtug, "12h", "1.8TB"],
  ["parrot", "Parrot OS packages and images", ["apt"], "rsync://mirrors.ocf.berkeley.edu/parrot/", SOURCES.ocf, "6h"],
  ["qt", "Qt releases and installers", ["files"], "rsync://mirrors.ocf.berkeley.edu/qt/", SOURCES.ocf, "12h"],
  ["raspbian", "Raspbian packages, below raspbian/", ["apt"], "rsync://archive.raspbian.org/archive/", SOURCES.tuna, "6h"],
  ["rocky", "Rocky Linux packages and images", ["yum", "iso"], "rsync://mirrors.ocf.berkeley.edu/rocky/", SOURCES.ocf, "4h", "4.7TB"],
  ["rpmfusion", "RPM Fusion packages", ["yum"], "rsync://mirror.de.leaseweb.net/rpmfusion/", SOURCES.sjtug, "6h"],
  ["slackware", "Slackware packages", ["files"], "rsync://mirrors.kernel.org/slackware/", SOURCES.ocfJobs, "12h"],
  ["tails", "Tails images", ["iso"], "rsync://mirrors.ocf.berkeley.edu/tails/", SOURCES.ocf, "6h"],
  ["termux", "Termux packages", ["apt"], "rsync://mirrors.ocf.berkeley.edu/termux/", SOURCES.ocf, "6h"],
  ["ubuntu", "Ubuntu packages for x86", ["apt"], "rsync://rsync.archive.ubuntu.com/ubuntu/", SOURCES.zju, "6h", "5TB"],
  ["ubuntu-ports", "Ubuntu packages for other architectures", ["apt"], "rsync://mirrors.ocf.berkeley.edu/ubuntu-ports/", SOURCES.ocf, "6h"],
  ["ubuntu-releases", "Ubuntu installation images", ["iso"], "rsync://mirrors.ocf.berkeley.edu/ubuntu-releases/", SOURCES.ocf, "12h"],
  ["videolan-ftp", "VLC and other VideoLAN releases", ["files"], "rsync://rsync.videolan.org/videolan-ftp/", SOURCES.ocfJobs, "12h"],
];

/** Well-known mirrors: naming one in a site file brings these settings. */
export const CATALOGUE: ReadonlyMap<string, CatalogueEntry> = new Map(
  ROWS.map(([name, description, kind, upstream, , every, size]) => [
    name,
    { description, kind, upstream, every, ...(size && { size }) },
  ]),
);

/** The entries whose name or title contains `filter`, or that are of that kind. Case is no difference. */
export function listCatalogue(filter = ""): CatalogueListing[] {
  const wanted = filter.toLowerCase();
  return ROWS.filter(
    ([name, title, kinds]) =>
      `${name} ${title}`.toLowerCase().includes(wanted) || kinds.some((kind) => kind === wanted),
  ).map(([name, title, kind, upstream, source, every, size]) => ({
    name,
    title,
    kind,
    upstream,
    every,
    ...(size && { size }),
    source,
  }));
}
