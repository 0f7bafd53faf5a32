import type {
  CloudfrontDistributionOrderedCacheBehavior,
  CloudfrontDistributionOrigin,
} from "@cdktf/provider-aws/lib/cloudfront-distribution";
import type { Construct } from "constructs";

export type Behaviour = Omit<CloudfrontDistributionOrderedCacheBehavior, "pathPattern">;

/** Something that CloudFront fetches from, and the paths that it answers. */
export interface Origin {
  /** Its name in the distribution. */
  readonly id: string;
  /** Path patterns of packages, which are cached for as long as the origin says and passed on byte for byte. */
  readonly packages?: readonly string[];
  /** Path patterns of the portal, which are compressed, and which other sites may read. */
  readonly pages?: readonly string[];
  /** Patterns like those of `packages`, with the Accept header passed on and in the cache key. They are tried after all others. */
  readonly negotiated?: readonly string[];
  /** Path patterns whose cache settings the connection brings itself. */
  readonly own?: readonly string[];
  /** Those of `own` that POST may be sent to. The edge function must refuse the other methods that come with it. */
  readonly takesPosts?: readonly string[];
  /** In a module: the HCL map of mirrors for which an id or a pattern that names `EACH_NAME` is repeated. */
  readonly forEach?: string;
  /** Adds what CloudFront needs to reach the origin, under the distribution's construct. */
  connect(cdn: Construct): Connection;
}

export interface Connection {
  readonly origin: Omit<CloudfrontDistributionOrigin, "originId">;
  /** What differs from the distribution's defaults, for all of the origin's paths. */
  readonly behaviour?: Partial<Omit<Behaviour, "functionAssociation">>;
  readonly rewrite?: Rewrite;
}

/** A function for viewer requests. The distribution makes it, so that none can lack a private stage's check. */
export interface Rewrite {
  readonly scope: Construct;
  readonly name: string;
  /** Defines `handler`. */
  readonly code: string;
  /** Puts values that only Terraform knows into the finished code. */
  readonly fill?: (code: string) => string;
  /** Puts a client's token back into the address of a redirect. Only for an origin that gets no header of the viewer's. */
  readonly repeatsLogin?: true;
}
