import { CloudfrontCachePolicy } from "@cdktf/provider-aws/lib/cloudfront-cache-policy";
import { CloudfrontVpcOrigin } from "@cdktf/provider-aws/lib/cloudfront-vpc-origin";
import { Fn } from "cdktf";
import type { Construct } from "constructs";
import { BucketOrigin } from "./bucket-origin";
import { type Edge, type EdgeProps, LIFETIMES_FROM_ORIGIN } from "./edge";
import { Firewall } from "./firewall";
import { LISTENER_PORT, type LoadBalancer } from "../compute/load-balancer";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";

// AWS's managed policies, which don't count towards an account's 20.
const CACHING_OPTIMIZED = "658327ea-f89d-4fab-a63d-7e88639e58f6";
const SIMPLE_CORS = "60669652-455b-4ae9-85a4-c4c02393f86c";

/** The edge everywhere but in China. It uses nothing that a flat-rate plan rules out. */
export function globalEdge(scope: Construct, { origin, bucketDomain }: EdgeProps): Edge {
  const caching = new CloudfrontCachePolicy(scope, "caching", {
    name: awsName(StageStack.of(scope).stage, "caching"),
    comment: "Lifetimes come from the origin, and only the path is in the key",
    ...LIFETIMES_FROM_ORIGIN,
    parametersInCacheKeyAndForwardedToOrigin: {
      queryStringsConfig: { queryStringBehavior: "none" },
      cookiesConfig: { cookieBehavior: "none" },
      headersConfig: { headerBehavior: "none" },
    },
  });
  const s3 = new BucketOrigin(scope, "bucket", bucketDomain);
  const firewall = new Firewall(scope, "firewall", "cloudfront");

  // Minimal images and installers have no CA bundle, and packages carry their own signatures.
  const packages = { viewerProtocolPolicy: "allow-all", cachePolicyId: caching.id };
  return {
    origins: [
      {
        originId: "nginx",
        domainName: origin.resource.dnsName,
        vpcOriginConfig: {
          vpcOriginId: vpcOrigin(scope, origin).id,
          originReadTimeout: 60,
          originKeepaliveTimeout: 30,
        },
      },
      s3.origin,
    ],
    behaviours: {
      nginx: { ...packages, targetOriginId: "nginx" },
      bucket: { ...packages, ...s3.behaviour },
      pages: {
        ...s3.behaviour,
        viewerProtocolPolicy: "allow-all",
        cachePolicyId: CACHING_OPTIMIZED,
        // Other sites, such as MirrorZ, read the status from a browser.
        responseHeadersPolicyId: SIMPLE_CORS,
      },
    },
    settings: { isIpv6Enabled: true, httpVersion: "http2and3", webAclId: firewall.arn },
  };
}

function vpcOrigin(scope: Construct, { resource, listener }: LoadBalancer): CloudfrontVpcOrigin {
  const name = awsName(StageStack.of(scope).stage, "nginx", 55);
  return new CloudfrontVpcOrigin(scope, "origin", {
    vpcOriginEndpointConfig: [
      {
        name: `${name}-${Fn.substr(Fn.sha1(resource.arn), 0, 8)}`,
        arn: resource.arn,
        // No public certificate can be had for a load balancer's own name, and this hop stays inside AWS.
        originProtocolPolicy: "http-only",
        httpPort: LISTENER_PORT,
        httpsPort: 443,
        originSslProtocols: [{ items: ["TLSv1.2"], quantity: 1 }],
      },
    ],
    dependsOn: [listener],
    // One that is in use can be neither changed nor deleted, so a new load balancer gets a new one first.
    lifecycle: { createBeforeDestroy: true, replaceTriggeredBy: [`aws_lb.${resource.friendlyUniqueId}.arn`] },
    timeouts: { create: "30m", delete: "30m" },
  });
}
