import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

/** An absolute path in the per-user cache. All that is kept there can be deleted and made again. */
export function cachePath(...segments: string[]): string {
  const { MIRRORFORM_CACHE: chosen, XDG_CACHE_HOME: xdg } = process.env;
  if (chosen) return resolve(chosen, ...segments);
  // The XDG specification says to ignore a relative path.
  return join(xdg && isAbsolute(xdg) ? xdg : join(homedir(), ".cache"), "mirrorform", ...segments);
}
