import type { Position, Problem } from "../../../support/errors";
import { didYouMean, suggest } from "../../../support/suggest";
import { CATALOGUE } from "../../kinds/catalogue";
import { LIMITS } from "../limits";
import type { Mirror } from "../model";
import { mirror } from "../schema/mirror";
import { splitList } from "../schema/values";
import { quote } from "../../../support/secrets/names";
import { checkUnshipped, readShipped } from "./shipped";
import {
  entries,
  type Entries,
  find,
  fromData,
  isList,
  isMapping,
  keyPosition,
  override,
  type Tree,
} from "../yaml/tree";
import { missing, resolve } from "../schema/validate";

/** A mirror with the tree that it was read from, for later checks to point into. */
export interface MirrorSource {
  readonly name: string;
  readonly mirror: Mirror | undefined;
  readonly tree: Tree;
}

/** Rewrites `mirrors: [a, b]` and `mirrors: a` as the mapping `{ a:, b: }`. */
export function withMirrorsAsMapping(owner: Tree, problems: Problem[]): Tree {
  const list = entries(owner).get("mirrors");
  if (!list || list.value === null || isMapping(list)) return owner;
  const items = isList(list)
    ? list.value
    : splitList(list.value as string).map((value): Tree => ({ value, at: list.at }));
  const named = new Map<string, Tree>();
  for (const item of items) {
    const { value, at } = item;
    const pairs: Entries =
      typeof value === "string" ? new Map([[value, { value: null, at }]]) : entries(item);
    if (pairs.size === 0) problems.push({ message: "This item names no mirror.", fix: "Write a name.", at });
    for (const [name, tree] of pairs) {
      if (!named.has(name)) named.set(name, tree);
      else problems.push({ message: `${quote(name)} is listed twice.`, fix: "Keep one of them.", at });
    }
  }
  return { ...owner, value: new Map(entries(owner)).set("mirrors", { ...list, value: named }) };
}

/** The site's mirrors, each laid over its entry in the catalogue. Its values count as written at `at`, or else at the name. */
export function withCatalogue(mirrors: Entries, at?: Position): Entries {
  return new Map(
    [...mirrors].map(([name, tree]) => {
      const entry = CATALOGUE.get(name);
      return [name, override(entry && fromData(entry, at ?? keyPosition(tree)), tree)];
    }),
  );
}

/** The mirrors of one stage, sorted by name, so that their order in the file changes nothing. */
export function selectMirrors(
  defined: Entries,
  selection: Tree | undefined,
  problems: Problem[],
): MirrorSource[] {
  const chosen = isMapping(selection) ? selection.value : defined;
  if (isMapping(selection) && chosen.size === 0) {
    const fix = "List at least one, or remove the key to get them all.";
    problems.push({ message: "The stage has no mirrors.", fix, at: selection.at });
  }
  return [...chosen]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, overrides]) => {
      const shared = defined.get(name);
      if (shared) {
        const tree = { ...override(shared, overrides), keyAt: keyPosition(shared) };
        return { name, mirror: readMirror(name, tree, problems), tree };
      }
      // Searching a thousand names for each of thousands of mistakes would take minutes.
      const worthSearching =
        defined.size > 0 && !CATALOGUE.has(name) && problems.length < LIMITS.problemsShown;
      const fix = worthSearching ? suggest(name, [...defined.keys()]) : "Add it to the top-level mirrors.";
      problems.push({ message: `The site has no mirror ${quote(name)}.`, fix, at: keyPosition(overrides) });
      return { name, mirror: undefined, tree: overrides };
    });
}

export function readMirror(name: string, tree: Tree, problems: Problem[]): Mirror | undefined {
  const owner = `The mirror ${quote(name)}`;
  if ((tree.value === null || isMapping(tree)) && (find(tree, ["upstream"])?.value ?? null) === null) {
    const fix = didYouMean(name, CATALOGUE.keys()) ?? 'Add one, as in "upstream: rsync://host/module/".';
    problems.push(...missing(mirror, tree, ["upstream"], `${owner} is not in the catalogue and`, fix));
    return undefined;
  }
  const job = resolve(mirror, tree, owner, problems);
  if (job) problems.push(...checkUnshipped(job, tree));
  return job && { name, ...job, shipped: readShipped(job, tree, problems) };
}
