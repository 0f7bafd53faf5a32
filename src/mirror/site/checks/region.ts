// Checks of a stage that depend on its region.
import type { Problem } from "../../../support/errors";
import { quote } from "../../../support/secrets/names";
import { partitionOf } from "../../../toolkit/partition";
import type { MirrorSource } from "../resolve/mirrors";
import type { Settings } from "../model";
import { find, nearest, type Tree } from "../yaml/tree";

/** Default types that AWS's price list of August 2026 lacks in a region. AWS adds types, so these only warn. */
const GAPS = [
  {
    path: ["workers", "instanceType"],
    type: "m7g.large",
    regions: ["ca-west-1", "eu-south-1"],
    instead: "m6g.large",
  },
  {
    path: ["manager", "databaseType"],
    type: "cache.t4g.micro",
    regions: ["me-central-1", "me-south-1"],
    instead: "cache.t3.micro",
  },
];

/** Warns of what the stage asks for and its region can't give. */
export function regionWarnings(settings: Settings, stage: Tree, sources: readonly MirrorSource[]): Problem[] {
  const { cloudFront, reachesPublicDownloads } = partitionOf(settings);
  const warnings = typesNotOffered(settings, stage);
  if (!cloudFront.firewall && settings.firewall.blockAgents.length > 0) {
    const message = "In China the firewall is behind CloudFront, which doesn't pass the User-Agent on.";
    const { at } = nearest(stage, ["firewall", "blockAgents"]);
    warnings.push({ message, fix: "Block addresses instead.", at });
  }
  return reachesPublicDownloads ? warnings : [...warnings, ...imagesOnDockerHub(sources)];
}

/** Warns of types that the region lacks. A plan doesn't notice them, and AWS refuses them halfway through the apply. */
function typesNotOffered({ region, workers, manager }: Settings, stage: Tree): Problem[] {
  const chosen = [workers.instanceType, manager.databaseType];
  return GAPS.filter(({ type, regions }) => chosen.includes(type) && regions.includes(region)).map(
    ({ path, type, instead }) => ({
      message: `AWS is not known to offer ${type} in ${region}.`,
      fix: `Set ${path.join(".")} to ${instead}.`,
      at: nearest(stage, ["region"]).at,
    }),
  );
}

function imagesOnDockerHub(sources: readonly MirrorSource[]): Problem[] {
  return sources.flatMap(({ mirror, tree }) => {
    if (mirror?.image === undefined) return [];
    // Docker takes the part before the first slash for a registry only if it looks like a host.
    const registry = /^(localhost|[^/]*[.:][^/]*)\//.exec(mirror.image)?.[1] ?? "docker.io";
    if (!/(^|\.)docker\.(io|com)(:\d+)?$/i.test(registry)) return [];
    return {
      message: `The image ${quote(mirror.image)} is on Docker Hub, which hosts in China cannot reach.`,
      fix: "Copy it to a registry that they can reach, and name that.",
      at: nearest(tree, ["image"]).at,
    };
  });
}

export function checkCurrency(stage: Settings, tree: Tree): Problem[] {
  const budget = find(tree, ["budget"]);
  const own = partitionOf(stage).currency;
  const other = { CNY: /\$|USD/i, USD: /\u00a5|CNY/i }[own];
  if (typeof budget?.value !== "string" || !other.test(budget.value)) return [];
  const message = `budget: ${quote(budget.value)} is not in ${own}, in which ${stage.region} is billed.`;
  return [{ message, fix: `Give the stage a budget in ${own}.`, at: budget.at }];
}
