import { Wafv2WebAclAssociation } from "@cdktf/provider-aws/lib/wafv2-web-acl-association";
import type { Construct } from "constructs";
import { type Edge, type EdgeProps, LIFETIMES_FROM_ORIGIN } from "./edge";
import { Firewall } from "./firewall";
import { type Gate, PUBLIC_PORT } from "../compute/load-balancer";
import { ACCESS_LOG_PREFIX } from "../base/names";

export interface ChinaEdgeProps {
  /** How the public load balancer knows this distribution. */
  readonly gate: Gate;
  readonly originName: string;
  readonly bucketIdentityPath: string;
  readonly logBucketDomain: string;
}

/** CloudFront in China has no cache policies, VPC origins, origin access control, functions, IPv6 or WAF of its own. */
export function chinaEdge(
  scope: Construct,
  { origin, bucketDomain }: EdgeProps,
  china: ChinaEdgeProps,
): Edge {
  const firewall = new Firewall(scope, "firewall", "load-balancer");
  new Wafv2WebAclAssociation(scope, "firewall-origin", {
    resourceArn: origin.resource.arn,
    webAclArn: firewall.arn,
  });

  const caching = {
    ...LIFETIMES_FROM_ORIGIN,
    forwardedValues: { queryString: false, cookies: { forward: "none" } },
  };
  // With an identity, CloudFront speaks the viewer's protocol to S3, and the bucket refuses plain HTTP.
  const bucket = { ...caching, targetOriginId: "bucket", viewerProtocolPolicy: "redirect-to-https" };
  return {
    origins: [
      {
        originId: "nginx",
        domainName: china.originName,
        customHeader: [{ name: china.gate.header, value: china.gate.secret }],
        customOriginConfig: {
          originProtocolPolicy: "https-only",
          originSslProtocols: ["TLSv1.2"],
          httpPort: 80,
          httpsPort: PUBLIC_PORT,
          originReadTimeout: 60,
          originKeepaliveTimeout: 30,
        },
      },
      {
        originId: "bucket",
        domainName: bucketDomain,
        s3OriginConfig: { originAccessIdentity: china.bucketIdentityPath },
      },
    ],
    behaviours: {
      nginx: { ...caching, targetOriginId: "nginx", viewerProtocolPolicy: "allow-all" },
      bucket,
      pages: bucket,
    },
    settings: {
      isIpv6Enabled: false,
      priceClass: "PriceClass_All",
      loggingConfig: { bucket: china.logBucketDomain, prefix: ACCESS_LOG_PREFIX },
      // The renewal job swaps the certificate, and an apply must not put the first one back.
      lifecycle: { ignoreChanges: ["viewer_certificate[0].iam_certificate_id"] },
    },
  };
}
