import type {
  CloudfrontDistributionOrderedCacheBehavior,
  CloudfrontDistributionOrigin,
} from "@cdktf/provider-aws/lib/cloudfront-distribution";
import { CloudfrontFunction } from "@cdktf/provider-aws/lib/cloudfront-function";
import { CloudfrontOriginAccessControl } from "@cdktf/provider-aws/lib/cloudfront-origin-access-control";
import { Construct } from "constructs";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";

// S3 reads + as a space, so libstdc++ would not be found, and it has no index pages.
const PATHS_FOR_S3 = `function handler(event) {
  var request = event.request;
  request.uri = request.uri.split("+").join("%2B");
  if (request.uri.endsWith("/")) request.uri += "index.html";
  return request;
}
`;

/** A private bucket as an origin that answers paths the way that nginx does. */
export class BucketOrigin extends Construct {
  readonly origin: CloudfrontDistributionOrigin;
  readonly behaviour: Pick<
    CloudfrontDistributionOrderedCacheBehavior,
    "targetOriginId" | "functionAssociation"
  >;

  constructor(scope: Construct, id: string, domainName: string) {
    super(scope, id);
    const name = awsName(StageStack.of(this).stage, id);

    const access = new CloudfrontOriginAccessControl(this, "access", {
      name,
      originAccessControlOriginType: "s3",
      // Only then does CloudFront use HTTPS for a viewer that doesn't, and the bucket refuses plain HTTP.
      signingBehavior: "always",
      signingProtocol: "sigv4",
    });
    const paths = new CloudfrontFunction(this, "paths", {
      name,
      runtime: "cloudfront-js-2.0",
      code: PATHS_FOR_S3,
    });

    this.origin = { originId: id, domainName, originAccessControlId: access.id };
    this.behaviour = {
      targetOriginId: id,
      functionAssociation: [{ eventType: "viewer-request", functionArn: paths.arn }],
    };
  }
}
