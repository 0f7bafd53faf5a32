import type { Hosts, Stage } from "../site/model";
import { type Architecture, architectureOf } from "./checksums";
import { digest } from "../hosts/digest";

export interface Release {
  /** Empty if hosts take the archive from the config bucket. */
  readonly url: string;
  /** The file that synth puts in the config bucket, if any. */
  readonly archive?: string;
  /** The archive's name in the cache on EFS. */
  readonly file: string;
  /** Empty unless the site pins one. */
  readonly sha256: string;
  /** Comes before the group's own prefix and `file` in the archive's key. */
  readonly prefix: string;
  /** The key, in the config bucket, of the SHA-256 that the stage's first host saw. */
  readonly record: string;
}

/** In the config bucket, apart from the configuration, all of which hosts download at each change. */
const ARCHIVE_PREFIX = "archives/";

const PROJECT_URL =
  "https://github.com/tuna/tunasync/releases/download/{version}/tunasync-{version}-linux-{arch}-bin.tar.gz";

export function tunasyncUrl(
  { version, url }: Pick<Stage["tunasync"], "version" | "url">,
  arch: Architecture,
): string {
  return (url ?? PROJECT_URL).replace(/\{(version|arch)\}/g, (_, key) => (key === "arch" ? arch : version));
}

export function tunasyncRelease(tunasync: Stage["tunasync"], hosts: Hosts): Release {
  const arch = architectureOf(hosts);
  const url = tunasyncUrl(tunasync, arch);
  // The digest keeps a build from another address from being mistaken for the cached one.
  const file = `tunasync-${tunasync.version}-${arch}-${digest(url)}.tar.gz`;
  const source = tunasync.archives ? { url: "", archive: tunasync.archives[arch] } : { url };
  const record = `checksums/v1/${file}.sha256`;
  return { ...source, file, record, prefix: ARCHIVE_PREFIX, sha256: tunasync.sha256[arch] ?? "" };
}
