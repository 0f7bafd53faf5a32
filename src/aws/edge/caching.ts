import { CloudfrontCachePolicy } from "@cdktf/provider-aws/lib/cloudfront-cache-policy";
import type { Construct } from "constructs";
import { DAY } from "../../support/units";
import { partitionOf } from "../../toolkit/partition";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";
import { OUTLIVES_ITS_USE } from "./in-use";
import { MANAGED } from "./managed-policies";
import type { Behaviour } from "./origin";

/** A minimum above 0 would override the origin's no-cache. */
const LIFETIMES_FROM_ORIGIN = { minTtl: 0, defaultTtl: 60, maxTtl: 365 * DAY };

/** Returns the cache settings of packages or of pages. For both, the origin's headers decide the lifetime. */
export function cacheSettings(scope: Construct): (content: "packages" | "pages") => Partial<Behaviour> {
  const { stage } = StageStack.of(scope);
  let policy: CloudfrontCachePolicy | undefined;
  return (content) => {
    if (!partitionOf(stage).cloudFront.policies)
      return {
        ...LIFETIMES_FROM_ORIGIN,
        forwardedValues: { queryString: false, cookies: { forward: "none" } },
      };
    // Other sites, such as MirrorZ, read the status from a browser.
    if (content === "pages")
      return { cachePolicyId: MANAGED.cachingOptimized, responseHeadersPolicyId: MANAGED.simpleCors };
    // Made only where it is used, since a policy of our own rules out the cheaper flat-rate plans.
    policy ??= new CloudfrontCachePolicy(scope, "caching", {
      name: awsName(stage, "caching"),
      comment: "Lifetimes come from the origin, and only the path is in the key",
      ...LIFETIMES_FROM_ORIGIN,
      parametersInCacheKeyAndForwardedToOrigin: {
        queryStringsConfig: { queryStringBehavior: "none" },
        cookiesConfig: { cookieBehavior: "none" },
        headersConfig: { headerBehavior: "none" },
      },
      ...OUTLIVES_ITS_USE,
    });
    return { cachePolicyId: policy.id };
  };
}
