import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Problem } from "../../../support/errors";
import { resolvesWithin } from "../../../support/files";
import { checkCounts, type Draft } from "../layer";
import { quote } from "../../../support/secrets/names";
import { appCalls, itemsOf, settingsOf, stageNames } from "../sections";
import { find, type Tree } from "../yaml/tree";
import { type Fetch, isOnDisk, type ChainFile, readChain } from "./chain";
import { checkLocks, fileAndLine } from "./locks";
import { dropFrom, layOver } from "./merge";
import { BlueprintPins } from "./pins";

export interface Inherited extends Draft {
  /** From the nearest to the furthest. */
  readonly blueprints: readonly ChainFile[];
  /** What the site's own file is laid over. */
  readonly base?: Tree;
}

/** Lays a site over its blueprints: as they are pinned, unless `fetch` says otherwise. None of their code runs. */
export function inherit(
  draft: Draft,
  fetch: Fetch = (address) => new BlueprintPins(draft.file).open(address),
): Inherited {
  const chain = readChain(draft, fetch);
  const { problems, warnings } = draft;
  const steps: { layer: Tree; base?: Tree; merged: Tree }[] = [];
  for (const { tree: layer, extension } of chain.toReversed()) {
    const below = steps.at(-1)?.merged;
    const base = below && dropFrom(below, extension?.drop ?? [], warnings);
    const merged = base ? layOver(base, layer) : layer;
    checkCounts(merged);
    steps.push({ layer, base, merged });
  }

  const { base, merged: root = draft.root } = steps.pop() ?? {};
  const drops = chain.flatMap(({ extension }) => extension?.drop ?? []);
  const blueprints = chain.slice(1);
  problems.push(
    ...steps.flatMap(({ layer, merged }) => checkLocks(layer, merged, root, drops)),
    ...untrustedCode(root, chain),
    ...blueprints.flatMap(modulesOutsideFolder),
  );
  return { ...draft, root, layers: chain.map(({ tree }) => tree).reverse(), blueprints, base };
}

/** Reports remote blueprints' code that the site file doesn't trust. Skipping it would weaken the policy unnoticed. */
function untrustedCode(root: Tree, [site, ...blueprints]: readonly ChainFile[]): Problem[] {
  if (site?.extension?.trustCode) return [];
  const remote = new Set(blueprints.filter((link) => link.repository).map(({ name }) => name));
  return stageNames(root).flatMap((stage) =>
    ["plugins", "rego"].flatMap((key) =>
      itemsOf(find(settingsOf(root, stage), ["policy", key]))
        .filter(({ at }) => remote.has(at.file))
        .map(({ at }) => ({
          message: `The blueprint's policy.${key} at ${fileAndLine(at)} is code that would run on this machine.`,
          fix: `Review it and set extends.trustCode to true, or add policy.${key} to extends.drop.`,
          at: site?.extension?.at,
        })),
    ),
  );
}

/** An app's module is copied into the stack, so a blueprint must not name a folder outside its own. */
function modulesOutsideFolder({ tree, path, repository }: ChainFile): Problem[] {
  return appCalls(tree).flatMap((call) => {
    const { value, at } = find(call, ["source"]) ?? call;
    if (typeof value !== "string") return [];
    const folder = resolve(dirname(path), value.trim().replaceAll("\\", "/"));
    const isLocalGit = repository && !isOnDisk(repository.url) && isOnDisk(value.trim());
    if (!isLocalGit && (!existsSync(folder) || resolvesWithin(dirname(path), folder))) return [];
    return {
      message: `${quote(value)} is outside the blueprint's folder.`,
      fix: "Move the module into it.",
      at,
    };
  });
}
