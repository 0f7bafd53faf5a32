import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import type { ErrorCode } from "../../../support/error-codes";
import { UserError } from "../../../support/errors";
import { isWithin } from "../../../support/files";
import { STACK_FILE } from "../../terraform/manifest";
import { LOCK_FILE } from "../../terraform/schema";
import { CONFIGURATION_FILE, LOCAL_SOURCE } from "../language";
import { freeName, wayTo } from "../paths";
import type { Configuration } from "./convert";
import { attributeOf } from "./items";
import type { Content } from "./write";

const MAX_FILES = 100_000;
/** States and saved plans hold secrets, and an export is made to be committed. */
const NEVER_COPIED =
  /^\.(git|terraform)$|^terraform\.tfstate\.d$|\.tfstate(\.(\d+\.)?backup|\.lock\.info|\.applied\.json)?$|(^|\.)tfplan$/;
const BESIDE_A_STATE = /\.(\d+\.)?backup$|\.applied\.json$/;
/** What cdktf and Terraform leave in a stack's folder. */
const BY_PRODUCTS = [STACK_FILE, "metadata.json", "plan"];
/** A local `source` in either syntax, unless its line is a comment. */
const LOCAL_CALL = /(?=source)(?<!^[ \t]*(?:#|\/\/).{0,200})(\bsource"?\s*[=:]\s*")(\.\.?\/[^"\\$\n]*)"/gm;

function configurationFiles(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder)
    .filter((name) => CONFIGURATION_FILE.test(name) && name !== STACK_FILE)
    .map((name) => join(folder, name));
}

const isModule = (folder: string): boolean =>
  configurationFiles(folder).length > 0 || existsSync(join(folder, STACK_FILE));

/** These modules and all the local ones that they call. */
function withCallees(folders: readonly string[]): Set<string> {
  const modules = new Set(folders);
  for (const folder of modules) {
    for (const file of configurationFiles(folder)) {
      for (const [, , source = ""] of readFileSync(file, "utf8").matchAll(LOCAL_CALL))
        if (isModule(resolve(folder, source))) modules.add(resolve(folder, source));
    }
  }
  return modules;
}

/** Adds a file or a folder to `files`. Links are followed, since the export must stand alone. */
function collect(
  source: string,
  target: string,
  files: Map<string, Content>,
  skip: (path: string) => boolean,
  ancestors: readonly string[] = [],
): void {
  const refuse = (message: string, code: ErrorCode = "invalid-file"): UserError =>
    new UserError(code, { at: { file: source }, message });
  const stats = statSync(source, { throwIfNoEntry: false });
  if (!stats) throw refuse("This link leads nowhere, so it can't be copied.");
  if (stats.isFile()) {
    if (files.size >= MAX_FILES)
      throw refuse(`A stack may bring along at most ${MAX_FILES} files.`, "too-large");
    files.set(target, { copyOf: source });
    return;
  }
  if (!stats.isDirectory()) throw refuse("This is neither a file nor a folder, so it can't be copied.");
  const real = realpathSync(source);
  if (ancestors.includes(real)) throw refuse("This link leads to a folder that holds it.");
  for (const name of readdirSync(source).sort()) {
    if (NEVER_COPIED.test(name) || skip(join(source, name))) continue;
    collect(join(source, name), posix.join(target, name), files, skip, [...ancestors, real]);
  }
}

function asSource(from: string, to: string): string {
  const way = posix.relative(`/${from}`, `/${to}`);
  return way === ".." ? "../" : LOCAL_SOURCE.test(way) ? way : `./${way}`;
}

/**
 * The files that go along with a stack, by their path in its export. Local modules from outside its folder move
 * into `modules/`, and the calls to them are changed to match. The paths in `excluded` stay behind.
 */
export function gatherCompanions(
  { blocks, origins }: Configuration,
  from: string,
  excluded: readonly string[],
): Map<string, Content> {
  const calls = blocks.flatMap(({ block }) => {
    const attribute = block.type === "module" ? attributeOf(block, "source") : undefined;
    const source = attribute?.value.json;
    if (!attribute || typeof source !== "string" || !LOCAL_SOURCE.test(source) || source.includes("${"))
      return [];
    const folder = resolve(from, source);
    if (isModule(folder)) return [{ attribute, folder }];
    throw new UserError("invalid-module", {
      at: origins.get(attribute.path)?.at,
      message: `${attribute.path}: There is no module at ${folder}.`,
    });
  });
  const modules = withCallees([from, ...calls.map(({ folder }) => folder)]);

  const files = new Map<string, Content>();
  const skip = (path: string): boolean =>
    excluded.includes(path.replace(BESIDE_A_STATE, "")) ||
    (dirname(path) === from
      ? BY_PRODUCTS.includes(basename(path))
      : basename(path) === LOCK_FILE && modules.has(dirname(path)) && !isWithin(from, path));
  const copies = new Map([[from, "."]]);
  const destinationOf = (folder: string): string | undefined => {
    const holder = [...copies].find(([source]) => isWithin(source, folder));
    return holder && posix.join(holder[1], wayTo(holder[0], folder));
  };
  collect(from, ".", files, skip);
  for (const folder of [...modules].sort((a, b) => a.length - b.length)) {
    if (destinationOf(folder) !== undefined) continue;
    const target = freeName(
      `modules/${basename(folder)}`,
      (name) => existsSync(join(from, name)) || [...copies.values()].includes(name),
    );
    copies.set(folder, target);
    collect(folder, target, files, skip);
  }

  for (const { attribute, folder } of calls)
    attribute.value = { kind: "literal", json: asSource(".", destinationOf(folder) ?? "") };
  for (const folder of modules) {
    const here = destinationOf(folder) ?? "";
    for (const file of configurationFiles(folder)) {
      const before = readFileSync(file, "utf8");
      const text = before.replace(LOCAL_CALL, (whole, start: string, source: string) => {
        const there = modules.has(resolve(folder, source))
          ? destinationOf(resolve(folder, source))
          : undefined;
        const stillLeadsThere =
          there === undefined || posix.join(here, source, ".").replace(/\/$/, "") === there;
        return stillLeadsThere ? whole : `${start}${asSource(here, there)}"`;
      });
      if (text !== before) files.set(posix.join(here, basename(file)), { text });
    }
  }
  return files;
}
