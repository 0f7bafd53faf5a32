import { isAbsolute, join, relative, resolve } from "node:path";
import { escapePath, globSync } from "tinyglobby";

/** The files that match, as Go's `filepath.Glob` finds them: sorted folder by folder, hidden ones included. */
export function glob(pattern: string, base: string): string[] {
  // Go has no `**`, groups or negation.
  const plain = pattern
    .replace(/\\.|([(){}!|])/g, (piece, special) => (special ? `\\${piece}` : piece))
    .replace(/\*+/g, "*");
  const whole = resolve(escapePath(resolve(base)), plain);
  const sortKey = (path: string): string => path.replaceAll("/", "\0");
  return globSync(whole, { cwd: "/", absolute: true, dot: true, expandDirectories: false })
    .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1))
    .map((path) => (isAbsolute(pattern) ? path : join(base, relative(base, path))));
}
