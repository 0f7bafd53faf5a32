import type { Problem } from "../../../support/errors";
import { didYouMean, suggest } from "../../../support/suggest";
import { ON_DEMAND_CATALOGUE } from "../../kinds/catalogue";
import { LIMITS } from "../limits";
import type { Mirror } from "../model";
import { mirror } from "../schema/mirror";
import { splitList } from "../schema/values";
import { quote } from "../../../support/secrets/names";
import { checkUnshipped, readShipped } from "./shipped";
import { checkSort, hasCredentials, isWrittenOnDemand, layMirror } from "./sort";
import { entries, type Entries, find, isList, isMapping, keyPosition, type Tree } from "../yaml/tree";
import { missing, resolve } from "../schema/validate";

/** Clients and kinds, which people write for their registry's name. */
const REGISTRY_OF = new Map(
  Object.entries({
    pip: "pypi",
    uv: "pypi",
    cargo: "crates",
    conda: "conda-forge",
    gem: "rubygems",
    node: "nodejs",
    mvn: "maven",
    golang: "go",
  }),
);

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
        const tree = layMirror(name, shared, overrides);
        return { name, mirror: readMirror(name, tree, problems), tree };
      }
      // Searching a thousand names for each of thousands of mistakes would take minutes.
      const worthSearching =
        defined.size > 0 && !ON_DEMAND_CATALOGUE.has(name) && problems.length < LIMITS.problemsShown;
      const fix = worthSearching ? suggest(name, [...defined.keys()]) : "Add it to the top-level mirrors.";
      problems.push({ message: `The site has no mirror ${quote(name)}.`, fix, at: keyPosition(overrides) });
      return { name, mirror: undefined, tree: overrides };
    });
}

export function readMirror(name: string, tree: Tree, problems: Problem[]): Mirror | undefined {
  const owner = `The mirror ${quote(name)}`;
  if ((tree.value === null || isMapping(tree)) && (find(tree, ["upstream"])?.value ?? null) === null) {
    problems.push(...missing(mirror, tree, ["upstream"], ...whyNoUpstream(name, tree)));
    return undefined;
  }
  const foreign = checkSort(name, tree);
  problems.push(...foreign);
  if (foreign.length > 0) return undefined;
  const job = resolve(mirror, tree, owner, problems);
  if (job) problems.push(...checkUnshipped(job, tree));
  return job && { name, ...job, shipped: readShipped(job, tree, problems) };
}

/** The start of the sentence that says that a mirror has no upstream, and the fix. */
function whyNoUpstream(name: string, tree: Tree): [owner: string, fix: string] {
  const owner = `The mirror ${quote(name)}`;
  const isOnDemand = isWrittenOnDemand(name, tree);
  const fix = `Add one, as in "upstream: ${isOnDemand ? "https://host/path/" : "rsync://host/module/"}".`;
  if (!ON_DEMAND_CATALOGUE.has(name)) {
    const meant = REGISTRY_OF.get(name.toLowerCase()) ?? name;
    return [`${owner} is not in the catalogue and`, didYouMean(meant, ON_DEMAND_CATALOGUE.keys()) ?? fix];
  }
  if (isOnDemand && hasCredentials(tree))
    return [`${owner} has credentials, which no upstream from the catalogue may get, and`, fix];
  return [`${owner} is in the catalogue only ${isOnDemand ? "as a full mirror" : "on demand"}, and so`, fix];
}
