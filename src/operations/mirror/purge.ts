import { randomUUID } from "node:crypto";
import { UserError } from "../../support/errors";
import type { Values } from "../../toolkit/plan/model";
import { ask, cloudFront } from "../../toolkit/engine/aws/clients";
import type { Access } from "../../toolkit/engine/aws/settings";
import type { PurgePaths } from "./paths";

export interface Purge extends Omit<PurgePaths, "hosts"> {
  readonly distribution: string;
  readonly invalidation: string;
}

/** Starts an invalidation. `delivery` is that stack's outputs, if it is deployed. */
export async function purge(
  delivery: Values | undefined,
  access: Access,
  { paths, widened, hosts }: PurgePaths,
): Promise<Purge> {
  const { distribution_id: distribution, url } = delivery ?? {};
  if (typeof distribution !== "string" || typeof url !== "string")
    throw new UserError("not-deployed", {
      message: "The stage's CDN is not deployed.",
      fix: "Run mirrorform apply.",
    });
  const foreign = hosts.find((host) => host !== new URL(url).host);
  if (foreign !== undefined) {
    throw new UserError("invalid-argument", {
      message: `This stage is served at ${url}, not at ${foreign}.`,
      fix: "Choose another with --stage, or give the path alone.",
    });
  }

  const created = await ask("purge the CDN", async () =>
    (await cloudFront(access))
      .createInvalidation({
        DistributionId: distribution,
        InvalidationBatch: {
          CallerReference: randomUUID(),
          Paths: { Quantity: paths.length, Items: [...paths] },
        },
      })
      .catch(explain),
  );
  const invalidation = created?.Invalidation?.Id;
  if (invalidation === undefined)
    throw new UserError("aws-failed", { message: "CloudFront started no invalidation." });
  return { distribution, invalidation, paths, widened };
}

function explain(error: unknown): never {
  const { name } = error as Error;
  if (name === "TooManyInvalidationsInProgress")
    throw new UserError("busy", {
      message: "CloudFront is still busy with earlier purges.",
      fix: "Try again in a few minutes.",
    });
  if (name === "NoSuchDistribution")
    throw new UserError("not-deployed", {
      message: "The stage's distribution is gone.",
      fix: "See mirrorform drift.",
    });
  throw error;
}
