import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Problem } from "../../support/errors";
import { sha256 as checksum } from "../../support/hash";
import { LOCK_FILE, LockFile } from "../../support/sources/lock-file";
import { partitionOf } from "../../toolkit/partition";
import type { Hosts, Settings, Stage } from "../site/model";

const ARCHITECTURES = ["amd64", "arm64"] as const;
export type Architecture = (typeof ARCHITECTURES)[number];
type Download = Pick<Stage["tunasync"], "version" | "url">;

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

  of(release: Download): Stage["tunasync"]["sha256"] {
    const known = ARCHITECTURES.map((arch) => [arch, this.pins.get(key(release, arch))?.sha256] as const);
    return Object.fromEntries(known.filter(([, sha256]) => sha256));
  }

  /** Where an archive is kept for hosts that cannot download it. */
  archiveFile(sha256: string): string {
    return join(this.folder, `${sha256}.tar.gz`);
  }

  /** The kept archives that match their pins, as a Git LFS pointer or a damaged copy would not. */
  archivesOf(release: Download): Partial<Record<Architecture, string>> {
    const kept = Object.entries(this.of(release)).flatMap(([arch, sha256]) => {
      const file = this.archiveFile(sha256);
      const intact =
        statSync(file, { throwIfNoEntry: false })?.isFile() && checksum(readFileSync(file)) === sha256;
      return intact ? [[arch, file] as const] : [];
    });
    return Object.fromEntries(kept);
  }

  set(release: Download, arch: Architecture, sha256: string): void {
    this.lock.set(SECTION, key(release, arch), { sha256 });
  }
}

/** Returns tunasync's name for the architecture of a group of hosts. */
export function architectureOf({ architecture }: Pick<Hosts, "architecture">): Architecture {
  return architecture === "x86_64" ? "amd64" : "arm64";
}

/** Returns the architectures that a stage's manager and workers need. */
export function architecturesOf({ manager, workers }: Pick<Settings, "manager" | "workers">): Architecture[] {
  return [...new Set([manager, workers].map(architectureOf))];
}

/** Returns a stage's `tunasync` with its checksums. Hosts in China install from the config bucket or `url`. */
export function resolveTunasync(
  stage: Settings,
  pins: TunasyncPins,
): { tunasync: Stage["tunasync"]; warning?: Problem } {
  const tunasync = { ...stage.tunasync, sha256: pins.of(stage.tunasync) };
  const needed = architecturesOf(stage);
  if (!partitionOf(stage).reachesPublicDownloads) {
    const archives = pins.archivesOf(tunasync);
    if (needed.every((arch) => archives[arch])) return { tunasync: { ...tunasync, archives } };
    if (tunasync.url === undefined) {
      const message = `Hosts in China cannot boot: vendor/tunasync/ has no intact archive of tunasync ${tunasync.version}.`;
      const fix = "Run mirrorform pin where GitHub can be reached, or set tunasync.url.";
      return { tunasync: { ...tunasync, archives }, warning: { message, fix } };
    }
  }
  if (needed.every((arch) => tunasync.sha256[arch])) return { tunasync };
  const message = `tunasync ${tunasync.version} is not pinned, so the stage's first host trusts what it downloads.`;
  return { tunasync, warning: { message, fix: "Run mirrorform pin." } };
}

// Another address may serve another build of the same version.
function key({ version, url }: Download, arch: Architecture): string {
  return [version, arch, url].filter(Boolean).join(" ");
}
