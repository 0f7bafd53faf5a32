/** What differs between AWS's partitions. Code asks what a partition can do, never which one it is. */
export interface Partition {
  /** As in an ARN. */
  readonly id: "aws" | "aws-cn";
  /** As in a message. */
  readonly name: string;
  /** What bills and budgets are in. */
  readonly currency: "USD" | "CNY";
  /** Whether our price list applies. */
  readonly isPriced: boolean;
  /** The audience of a web identity token. */
  readonly stsAudience: string;
  /** What EC2 is called in a trust policy. Unlike other services, it has gone by two names in China. */
  readonly ec2Principal: string | readonly string[];
  /** Whether hosts can count on GitHub and Docker Hub. */
  readonly reachesPublicDownloads: boolean;
  /** Whether a Lambda function can have a URL. */
  readonly functionUrls: boolean;
  readonly cloudFront: {
    /** Whether it serves a name of its own and takes ACM's certificates. If not, it needs a domain and one from IAM. */
    readonly managedCertificates: boolean;
    /** Whether it reaches a load balancer inside a VPC, and publishes its addresses. If not, the origin is public. */
    readonly privateOrigins: boolean;
    /** Whether it signs its requests to S3 with an access control. If not, it needs an origin access identity. */
    readonly originAccessControl: boolean;
    /** Whether it takes cache policies and response header policies. If not, each behaviour has its own lifetimes. */
    readonly policies: boolean;
    /** Whether it runs CloudFront Functions. */
    readonly functions: boolean;
    readonly ipv6: boolean;
    readonly http3: boolean;
    /** The newest security policy that is known to exist there. */
    readonly tlsPolicy: string;
    /** The price class that a distribution must have, where there is no choice. */
    readonly priceClass?: string;
    /** Whether CloudWatch delivers its logs, by date. If not, it writes them itself into one folder, by ACL. */
    readonly logDelivery: boolean;
    /** Whether a web ACL can stand on it. If not, the firewall stands behind it. */
    readonly firewall: boolean;
    /** Whether its metrics can be read, in us-east-1. */
    readonly metrics: boolean;
    readonly flatRatePlans: boolean;
  };
}

const GLOBAL: Partition = {
  id: "aws",
  name: "AWS",
  currency: "USD",
  isPriced: true,
  stsAudience: "sts.amazonaws.com",
  ec2Principal: "ec2.amazonaws.com",
  reachesPublicDownloads: true,
  functionUrls: true,
  cloudFront: {
    managedCertificates: true,
    privateOrigins: true,
    originAccessControl: true,
    policies: true,
    functions: true,
    ipv6: true,
    http3: true,
    tlsPolicy: "TLSv1.2_2021",
    logDelivery: true,
    firewall: true,
    metrics: true,
    flatRatePlans: true,
  },
};

const CHINA: Partition = {
  id: "aws-cn",
  name: "AWS China",
  currency: "CNY",
  isPriced: false,
  stsAudience: "sts.amazonaws.com.cn",
  ec2Principal: ["ec2.amazonaws.com", "ec2.amazonaws.com.cn"],
  reachesPublicDownloads: false,
  functionUrls: false,
  cloudFront: {
    managedCertificates: false,
    privateOrigins: false,
    originAccessControl: false,
    policies: false,
    functions: false,
    ipv6: false,
    http3: false,
    tlsPolicy: "TLSv1.2_2018",
    priceClass: "PriceClass_All",
    logDelivery: false,
    firewall: false,
    metrics: false,
    flatRatePlans: false,
  },
};

export function partitionOf({ region }: { readonly region: string }): Partition {
  return region.startsWith("cn-") ? CHINA : GLOBAL;
}
