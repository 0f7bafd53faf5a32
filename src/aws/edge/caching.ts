import { CloudfrontCachePolicy } from "@cdktf/provider-aws/lib/cloudfront-cache-policy";
import type { Construct } from "constructs";
import { DAY } from "../../support/units";
import { partitionOf } from "../../toolkit/partition";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";
import type { Behaviour } from "./origin";

// AWS's managed policies, which don't count towards an account's 20.
const CACHING_OPTIMIZED = "658327ea-f89d-4fab-a63d-7e88639e58f6";
const SIMPLE_CORS = "60669652-455b-4ae9-85a4-c4c02393f86c";

/** A minimum above 0 would override the origin's no-cache. */
const LIFETIMES_FROM_ORIGIN = { minTtl: 0, defaultTtl: 60, maxTtl: 365 * DAY };

/** The cache settings of packages and of pages. For both, the origin's headers decide the lifetime. */
export function cacheSettings(scope: Construct): Record<"packages" | "pages", Partial<Behaviour>> {
  const { stage } = StageStack.of(scope);
  if (!partitionOf(stage).cloudFront.policies) {
    const forwardedValues = { queryString: false, cookies: { forward: "none" } };
    const settings = { ...LIFETIMES_FROM_ORIGIN, forwardedValues };
    return { packages: settings, pages: settings };
  }
  const caching = new CloudfrontCachePolicy(scope, "caching", {
    name: awsName(stage, "caching"),
    comment: "Lifetimes come from the origin, and only the path is in the key",
    ...LIFETIMES_FROM_ORIGIN,
    parametersInCacheKeyAndForwardedToOrigin: {
      queryStringsConfig: { queryStringBehavior: "none" },
      cookiesConfig: { cookieBehavior: "none" },
      headersConfig: { headerBehavior: "none" },
    },
  });
  return {
    packages: { cachePolicyId: caching.id },
    // Other sites, such as MirrorZ, read the status from a browser.
    pages: { cachePolicyId: CACHING_OPTIMIZED, responseHeadersPolicyId: SIMPLE_CORS },
  };
}
