import { CloudfrontDistribution } from "@cdktf/provider-aws/lib/cloudfront-distribution";
import { Construct } from "constructs";
import { chinaEdge, type ChinaEdgeProps } from "./china-edge";
import type { EdgeProps } from "./edge";
import { globalEdge } from "./global-edge";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";

const ERROR_SECONDS = 10;

export interface CdnProps extends EdgeProps {
  /** The top-level folders that come from the bucket rather than from nginx. */
  readonly bucketFolders: readonly string[];
  /** The path patterns of the portal, which is in the bucket too. */
  readonly pages: readonly string[];
  readonly china?: ChinaEdgeProps;
}

/** CloudFront in front of the nginx hosts. It has no caching rules of its own: the origin's headers decide. */
export class Cdn extends Construct {
  readonly distribution: CloudfrontDistribution;

  constructor(scope: Construct, id: string, props: CdnProps) {
    super(scope, id);
    const { domain, china } = props;
    const { origins, behaviours, settings } = china ? chinaEdge(this, props, china) : globalEdge(this, props);

    const reads = { allowedMethods: ["GET", "HEAD"], cachedMethods: ["GET", "HEAD"] };
    // Compressing would break ranges and checksums.
    const packages = { ...reads, compress: false };
    this.distribution = new CloudfrontDistribution(this, "this", {
      ...settings,
      enabled: true,
      comment: awsName(StageStack.of(this).stage, "mirror"),
      aliases: domain && [domain.name],
      viewerCertificate: domain?.viewerCertificate ?? { cloudfrontDefaultCertificate: true },
      restrictions: { geoRestriction: { restrictionType: "none" } },
      origin: origins,
      defaultRootObject: "index.html",
      defaultCacheBehavior: { ...packages, ...behaviours.nginx },
      orderedCacheBehavior: [
        ...props.pages.map((pathPattern) => ({ ...reads, ...behaviours.pages, compress: true, pathPattern })),
        ...props.bucketFolders.map((folder) => ({
          ...packages,
          ...behaviours.bucket,
          pathPattern: `/${folder}/*`,
        })),
      ],
      // A cached 404 hides a package that has just arrived. Its page keeps the status, or clients would save it as the package.
      customErrorResponse: [403, 404, 500, 502, 503, 504].map((errorCode) => ({
        errorCode,
        errorCachingMinTtl: ERROR_SECONDS,
        ...(errorCode === 404 && { responseCode: 404, responsePagePath: "/404.html" }),
      })),
    });
    domain?.pointAt(this.distribution);
  }
}
