import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, posix, relative, sep } from "node:path";
import { placing, type Position, type Problem, UserError } from "../../../support/errors";
import { isWithin, resolvesWithin } from "../../../support/files";
import { type GitAddress, parseGit, quoteMalformed, splitSource } from "../../../support/sources/address";
import { parseTree } from "../yaml/document";
import { type Draft, normalize } from "../layer";
import { LIMITS } from "../limits";
import { readText } from "../read";
import { blueprint } from "../schema/site";
import { quote } from "../../../support/secrets/names";
import { find, isMapping, nearest, type Tree } from "../yaml/tree";
import { checkLayer, resolve } from "../schema/validate";
import type { Fetched } from "./pins";

/** The files that are tried, in order, when `extends` names a folder. */
const FILE_NAMES = ["blueprint.yaml", "site.yaml"];

/** Resolves an address to a commit, and puts that in the cache. */
export type Fetch = (address: GitAddress) => Fetched;

/** A file's `extends`. */
export interface Extension {
  readonly source: string;
  /** Of the source. */
  readonly at: Position;
  readonly drop: readonly { readonly path: string; readonly at: Position }[];
  readonly trustCode: boolean;
}

/** One file of a chain. */
export interface ChainFile {
  /** As messages name it. */
  readonly name: string;
  readonly path: string;
  readonly tree: Tree;
  readonly extension?: Extension;
  /** The repository that holds it, if it came from git. */
  readonly repository?: Fetched & { readonly url: string };
}

/** The site, and then each blueprint that the one before extends. */
export function readChain({ file, root, problems }: Draft, fetch: Fetch): ChainFile[] {
  const chain: ChainFile[] = [{ name: file, path: file, tree: root, extension: extensionOf(root) }];
  for (const link of chain) {
    if (!link.extension) break;
    const { source, at } = link.extension;
    const found = placing(at, () => locate(source, link, fetch));
    const real = realpathSync(found.path);
    if (chain.some(({ path }) => existsSync(path) && realpathSync(path) === real)) {
      const message = `The blueprints form a cycle: ${[...chain, found].map(({ name }) => name).join(" extends ")}.`;
      throw new UserError("invalid-site", { message, fix: "Remove one of these extends.", at });
    }
    if (chain.length > LIMITS.blueprints) {
      const message = `The chain is longer than the limit of ${LIMITS.blueprints} blueprints.`;
      throw new UserError("too-large", { message, fix: "Merge some of them.", at });
    }
    const text = placing({ file: found.name }, () => readText(found.path), found.path);
    const tree = normalize(parseTree(text, found.name, problems, dirname(found.path)), problems);
    chain.push({ ...found, tree, extension: extensionOf(tree) });
  }
  return chain;
}

export function extensionOf(layer: Tree): Extension | undefined {
  const written = find(layer, ["extends"]);
  if (!written || written.value === null) return undefined;
  const tree = isMapping(written) ? written : { ...written, value: new Map([["source", written]]) };
  const problems: Problem[] = checkLayer(blueprint, tree);
  const values = resolve(blueprint, tree, "extends", problems);
  if (!values) throw new UserError("invalid-site", problems);
  const drop = values.drop.map((path, index) => ({ path, at: nearest(tree, ["drop", index]).at }));
  return { ...values, drop, at: nearest(tree, ["source"]).at };
}

/** The git address that a source spells. A URL can mean nothing else here, so it needs no `git::`. */
export function gitAddress(source: string): GitAddress | undefined {
  const malformed = (): UserError =>
    new UserError("invalid-site", {
      message: `${quoteMalformed(source)} is not the address of a blueprint.`,
      fix: "Write a path, or git::URL//path?ref=TAG.",
    });
  return parseGit(/^\w+:(:|\/\/)/.test(source) ? source.replace(/^(git::)?/, "git::") : source, malformed);
}

function locate(source: string, from: ChainFile, fetch: Fetch): Omit<ChainFile, "tree"> {
  const address = gitAddress(source);
  if (!address) {
    const path = source.replaceAll("\\", "/");
    if (from.repository && isAbsolute(path)) throw outsideRepository(source);
    return fileAt(isAbsolute(path) ? path : join(dirname(from.path), path), source, from.repository);
  }
  // A file: URL would let a remote blueprint read the user's disk.
  if (from.repository && !isOnDisk(from.repository.url) && isOnDisk(address.url))
    throw outsideRepository(source);
  const repository = { ...fetch(address), url: address.url };
  // An old pin may stand in for the address, and name another file.
  const { subfolder } = gitAddress(repository.source) ?? address;
  return fileAt(join(repository.folder, subfolder), subfolder || ".", repository);
}

function fileAt(
  start: string,
  written: string,
  repository: ChainFile["repository"],
): Omit<ChainFile, "tree"> {
  if (repository && !isWithin(repository.folder, start)) throw outsideRepository(written);
  const isFolder = existsSync(start) && statSync(start).isDirectory();
  const path = (isFolder ? FILE_NAMES.map((name) => join(start, name)) : [start]).find(existsSync);
  if (path === undefined) {
    const where = `${quote(written)}${repository ? ` in ${repository.source}` : ""}`;
    throw new UserError("invalid-site", {
      message: isFolder
        ? `The folder ${where} has no ${FILE_NAMES.join(" or ")}.`
        : `There is no file ${where}.`,
      fix: "Give a path from this file, or git::URL//path?ref=TAG.",
    });
  }
  if (!repository) return { name: path, path };
  if (!resolvesWithin(repository.folder, path)) throw outsideRepository(written);
  const inside = relative(repository.folder, path).replaceAll(sep, "/");
  return { name: `${shortName(repository)}/${inside}`, path, repository };
}

/** Such as `platform@v1.2.0`. */
export function shortName({ source, commit }: Fetched): string {
  const { base, query } = splitSource(source.replace(/^git::/, ""));
  const ref = query.replace(/^ref=/, "");
  const name = posix.basename(base.replace(/\/?\.git\/?$/, "").replaceAll(":", "/"));
  return `${name}@${ref === "" || ref === commit ? commit.slice(0, 7) : ref}`;
}

export function isOnDisk(url: string): boolean {
  return /^(git::)?file:/.test(url);
}

function outsideRepository(source: string): UserError {
  return new UserError("invalid-site", {
    message: `${quote(source)} is outside the blueprint's repository.`,
    fix: "A blueprint from git can extend a file of its own repository, or another remote one.",
  });
}
