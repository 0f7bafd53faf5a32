// The origins and behaviours of a distribution whose mirrors are a variable.
import {
  type CloudfrontDistribution,
  type CloudfrontDistributionOrderedCacheBehavior,
  cloudfrontDistributionOrderedCacheBehaviorToTerraform,
  type CloudfrontDistributionOrigin,
  cloudfrontDistributionOriginToTerraform,
} from "@cdktf/provider-aws/lib/cloudfront-distribution";

/** A path pattern or an origin's id that names this is repeated for each entry of its origin's `forEach`. */
export const EACH_NAME = "mirror.key";
export const EACH = "mirror.value";

const UPSTREAM = String.raw`^(?P<scheme>https?)://(?P<host>[^/:]+)(?::(?P<port>\\d+))?(?P<path>(?:/.*[^/])?)/*$`;
/** CloudFront refuses an address as an origin. Only the sandbox can reach one on loopback. */
const ADDRESS = String.raw`^https?://(\\[|[\\d.]+([:/]|$))`;
const LOOPBACK = String.raw`^https?://127\\.`;

/** Returns the HCL for the `scheme`, `host`, `port` and `path` of each mirror of a kind that CloudFront can reach itself. */
export function upstreamsOf(mirrors: string, kind: string): string {
  const matches = (pattern: string): string => `can(regex("${pattern}", one.upstream))`;
  const wanted = `contains(one.kinds, "${kind}") && (!${matches(ADDRESS)} || ${matches(LOOPBACK)})`;
  return `\${{ for name, one in ${mirrors} : name => regex("${UPSTREAM}", one.upstream) if ${wanted} }}`;
}

export interface Repeatable<Settings> {
  readonly settings: Settings;
  readonly forEach: string | undefined;
}

/** Terraform keeps the order of dynamic blocks among themselves, so those that are not repeated become dynamic too. */
export function repeatBlocks(
  distribution: CloudfrontDistribution,
  origins: readonly Repeatable<CloudfrontDistributionOrigin>[],
  behaviours: readonly Repeatable<CloudfrontDistributionOrderedCacheBehavior>[],
): void {
  const dynamic = (key: string, forEach: string | undefined, content: unknown): object =>
    key.includes(EACH_NAME)
      ? { for_each: forEach, iterator: "mirror", content }
      : { for_each: [key], content };
  distribution.addOverride("dynamic", {
    origin: origins.map(({ settings, forEach }) =>
      dynamic(settings.originId, forEach, cloudfrontDistributionOriginToTerraform(settings)),
    ),
    ordered_cache_behavior: behaviours.map(({ settings, forEach }) =>
      dynamic(settings.pathPattern, forEach, cloudfrontDistributionOrderedCacheBehaviorToTerraform(settings)),
    ),
  });
  distribution.addOverride("origin", undefined);
  distribution.addOverride("ordered_cache_behavior", undefined);
}
