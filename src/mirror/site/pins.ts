import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { LOCK_FILE, LockFile } from "../../support/sources/lock";
import type { Stage } from "./model";

const ARCHITECTURES = ["amd64", "arm64"] as const;
export type Architecture = (typeof ARCHITECTURES)[number];
type Release = Pick<Stage["tunasync"], "version" | "url">;

const SECTION = "tunasync";

/** The checksums of tunasync's archives, in the lock file beside the site file. */
export class TunasyncPins {
  readonly lock: LockFile;
  private readonly folder: string;
  private readonly pins: Map<string, { sha256: string }>;

  constructor(siteFile: string) {
    this.lock = new LockFile(join(dirname(siteFile), LOCK_FILE));
    this.folder = resolve(dirname(siteFile), "vendor", "tunasync");
    this.pins = this.lock.section(SECTION, ({ sha256 }) =>
      /^[0-9a-f]{64}$/.test(String(sha256)) ? undefined : "sha256",
    );
  }

  of(release: Release): Stage["tunasync"]["sha256"] {
    const known = ARCHITECTURES.map((arch) => [arch, this.pins.get(key(release, arch))?.sha256] as const);
    return Object.fromEntries(known.filter(([, sha256]) => sha256));
  }

  /** Where an archive is kept for hosts that cannot download it. */
  archiveFile(sha256: string): string {
    return join(this.folder, `${sha256}.tar.gz`);
  }

  /** The kept archives that match their pins, as a Git LFS pointer or a damaged copy would not. */
  archivesOf(release: Release): Partial<Record<Architecture, string>> {
    const kept = Object.entries(this.of(release)).flatMap(([arch, sha256]) => {
      const file = this.archiveFile(sha256);
      const intact =
        statSync(file, { throwIfNoEntry: false })?.isFile() && checksum(readFileSync(file)) === sha256;
      return intact ? [[arch, file] as const] : [];
    });
    return Object.fromEntries(kept);
  }

  set(release: Release, arch: Architecture, sha256: string): void {
    this.lock.set(SECTION, key(release, arch), { sha256 });
  }
}

/** What a stage's manager and workers download, in tunasync's own spelling. */
export function architecturesOf({ manager, workers }: Pick<Stage, "manager" | "workers">): Architecture[] {
  return [
    ...new Set([manager, workers].map(({ architecture }) => (architecture === "x86_64" ? "amd64" : "arm64"))),
  ];
}

export function checksum(archive: Buffer): string {
  // Few sites keep an archive, and the others need not wait for this module to report a mistake.
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash("sha256").update(archive).digest("hex");
}

// Another address may serve another build of the same version.
function key({ version, url }: Release, arch: Architecture): string {
  return [version, arch, url].filter(Boolean).join(" ");
}
