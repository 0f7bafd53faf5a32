import { CloudfrontOriginAccessControl } from "@cdktf/provider-aws/lib/cloudfront-origin-access-control";
import type { Construct } from "constructs";
import { OUTLIVES_ITS_USE } from "./in-use";

/** Has CloudFront sign its requests to an origin of this type. */
export function accessControl(
  scope: Construct,
  id: string,
  name: string,
  type: "s3" | "lambda",
): CloudfrontOriginAccessControl {
  return new CloudfrontOriginAccessControl(scope, id, {
    name,
    ...OUTLIVES_ITS_USE,
    originAccessControlOriginType: type,
    // Only then does CloudFront use HTTPS for a viewer that doesn't, and a bucket refuses plain HTTP.
    signingBehavior: "always",
    signingProtocol: "sigv4",
  });
}
