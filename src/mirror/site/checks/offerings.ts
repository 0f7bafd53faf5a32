import type { Problem } from "../../../support/errors";
import { nearest, type Tree } from "../tree";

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

interface Choices {
  readonly region: string;
  readonly workers: { readonly instanceType: string };
  readonly manager: { readonly databaseType: string };
}

/** Warns of types that the region lacks. A plan doesn't notice them, and AWS refuses them halfway through the apply. */
export function typesNotOffered({ region, workers, manager }: Choices, stage: Tree): Problem[] {
  const chosen = [workers.instanceType, manager.databaseType];
  return GAPS.filter(({ type, regions }) => chosen.includes(type) && regions.includes(region)).map(
    ({ path, type, instead }) => ({
      message: `AWS is not known to offer ${type} in ${region}.`,
      fix: `Set ${path.join(".")} to ${instead}.`,
      at: nearest(stage, ["region"]).at,
    }),
  );
}
