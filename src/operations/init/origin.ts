import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isWithin } from "../../support/files";
import { readJson } from "../../support/json";
import { packagePath } from "../../support/package";

/**
 * Where this copy of mirrorform came from, as npm names a dependency of the project in `folder`. Never a version:
 * the package is in no registry, so anyone could take its name there.
 */
export function originOfPackage(folder: string, root = packagePath()): string {
  const source = installedFrom(root) ?? `file:${root}`;
  if (!source.startsWith("file:")) return source;
  const path = resolve(root, "../..", source.slice("file:".length));
  // A path within the project stays true in every clone of it.
  return `file:${isWithin(folder, path) ? relative(folder, path) : path}`;
}

/** npm records the tarball or the git commit of each package that it installs. */
function installedFrom(root: string): string | undefined {
  const record = join(dirname(root), ".package-lock.json");
  if (!existsSync(record)) return undefined;
  const entry = readJson(record)
    .get("packages")
    ?.get(`node_modules/${basename(root)}`);
  // A token in the address must not end up in a committed file.
  return entry?.get("resolved")?.string?.replace(/^((?:git\+)?https?:\/\/)[^/]*@/, "$1");
}
