import { existsSync, readdirSync } from "node:fs";
import { isAbsolute, join } from "node:path";

/** The paths that match, as Go's `filepath.Glob` finds them: sorted, hidden files included, and no `**`. */
export function glob(pattern: string, base: string): string[] {
  return pattern
    .split("/")
    .filter(Boolean)
    .reduce(
      (folders, part) => {
        if (!/[*?[\\]/.test(part)) return folders.map((folder) => join(folder, part)).filter(existsSync);
        const matcher = toRegExp(part);
        return folders.flatMap((folder) =>
          namesIn(folder)
            .filter((name) => matcher?.test(name))
            .map((name) => join(folder, name)),
        );
      },
      [isAbsolute(pattern) ? "/" : base],
    );
}

/** Nothing for a malformed pattern. */
function toRegExp(part: string): RegExp | undefined {
  const source = part.replace(/\*+|\[[^\]]+\]|\\?./g, (piece) => {
    if (piece.startsWith("*")) return ".*";
    if (piece === "?") return ".";
    return piece.length > 2 ? piece : piece.slice(-1).replace(/\W/, "\\$&");
  });
  try {
    return new RegExp(`^${source}$`);
  } catch {
    return undefined;
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    // Go, too, takes a folder that it cannot read for an empty one.
    return [];
  }
}
