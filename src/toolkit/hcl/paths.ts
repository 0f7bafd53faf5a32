import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";

/** The path with its links resolved, as far as it exists. */
export function physical(path: string): string {
  const absolute = resolve(path);
  return existsSync(absolute)
    ? realpathSync(absolute)
    : join(physical(dirname(absolute)), basename(absolute));
}

/** A relative path as Terraform spells it. */
export function wayTo(from: string, to: string): string {
  return relative(from, to).split(sep).join("/");
}

/** `name`, or `name-2` and so on when that is taken. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let candidate = name;
  for (let number = 2; isTaken(candidate); number++) candidate = `${name}-${number}`;
  return candidate;
}
