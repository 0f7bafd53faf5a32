import { mkdirSync } from "node:fs";
import { join } from "node:path";
import execa from "execa";
import { EXECA } from "../../support/processes";
import { LINKLESS_MOUNT_OPTIONS } from "../../mirror/hosts/layout";

export interface LinklessMount {
  /** Empty, except to a program that `launcher` has started. */
  readonly path: string;
  /** Becomes the command that follows it, unless the kernel would follow a link under `path`. */
  readonly launcher: readonly string[];
}

// An old kernel or mount ignores nosymfollow in silence. The plus keeps findmnt from reading "no" as "not".
const SCRIPT = `set -e
mount -o ${LINKLESS_MOUNT_OPTIONS} "$1" "$2"
findmnt --mountpoint "$2" --options +nosymfollow >/dev/null
shift 2
exec setpriv --inh-caps=-all --ambient-caps=-all "$@"`;

/**
 * The servers' second mount of the tree, inside `folder` and in a namespace that ends with its program.
 * There is none on macOS, in most containers, or where users may make no namespace.
 */
export function linklessMount(
  root: string,
  folder: string,
  env: NodeJS.ProcessEnv,
): LinklessMount | undefined {
  const path = join(folder, "linkless");
  mkdirSync(path, { recursive: true });
  const rights = process.getuid?.() === 0 ? [] : ["--map-current-user", "--keep-caps"];
  const args = [...rights, "--mount", "sh", "-c", SCRIPT, "sh", root, path];
  const { failed } = execa.sync("unshare", [...args, "true"], { ...EXECA, env });
  return failed ? undefined : { path, launcher: ["unshare", ...args] };
}
