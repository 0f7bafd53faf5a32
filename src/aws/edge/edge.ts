import type {
  CloudfrontDistributionConfig,
  CloudfrontDistributionOrderedCacheBehavior,
  CloudfrontDistributionOrigin,
} from "@cdktf/provider-aws/lib/cloudfront-distribution";
import type { Domain } from "./domain";
import type { LoadBalancer } from "../compute/load-balancer";

const YEAR = 365 * 86_400;

/** A minimum above 0 would override the origin's no-cache. */
export const LIFETIMES_FROM_ORIGIN = { minTtl: 0, defaultTtl: 60, maxTtl: YEAR };

export interface EdgeProps {
  readonly origin: LoadBalancer;
  readonly bucketDomain: string;
  /** Without it, the mirror answers only at CloudFront's own name. */
  readonly domain?: Domain;
}

type Behaviour = Omit<
  CloudfrontDistributionOrderedCacheBehavior,
  "pathPattern" | "allowedMethods" | "cachedMethods"
>;

/** All of a distribution that differs between AWS's partitions. */
export interface Edge {
  readonly origins: CloudfrontDistributionOrigin[];
  readonly behaviours: Record<"nginx" | "bucket" | "pages", Behaviour>;
  readonly settings: Partial<CloudfrontDistributionConfig>;
}
