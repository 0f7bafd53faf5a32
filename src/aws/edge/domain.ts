import type {
  CloudfrontDistribution,
  CloudfrontDistributionViewerCertificate,
} from "@cdktf/provider-aws/lib/cloudfront-distribution";
import { DataAwsRoute53Zone } from "@cdktf/provider-aws/lib/data-aws-route53-zone";
import type { Lb } from "@cdktf/provider-aws/lib/lb";
import { Route53Record } from "@cdktf/provider-aws/lib/route53-record";
import { Construct } from "constructs";
import type { Stage } from "../../mirror/site/model";
import { partitionOf } from "../../toolkit/partition";
import { Certificate } from "../modules/certificate";
import { CLOUDFRONT_REGION } from "../base/names";
import { StageStack } from "../base/stack";

/** The mirror's own name: a certificate for it, and its records in an existing hosted zone. */
export class Domain extends Construct {
  readonly name: string;
  /** For a public load balancer: no certificate can be had for its own name. */
  readonly originName: string;
  readonly zoneId: string;
  readonly viewerCertificate: CloudfrontDistributionViewerCertificate;
  private readonly isChinese: boolean;

  constructor(scope: Construct, id: string, { name, zone, iamCertificateId }: NonNullable<Stage["domain"]>) {
    super(scope, id);
    this.name = name;
    this.originName = `origin.${name}`;
    this.isChinese = !partitionOf(StageStack.of(this).stage).cloudFront.managedCertificates;
    this.zoneId = new DataAwsRoute53Zone(this, "zone", { name: zone, privateZone: false }).zoneId;
    this.viewerCertificate = {
      ...(iamCertificateId
        ? { iamCertificateId }
        : { acmCertificateArn: this.certify("certificate", name, CLOUDFRONT_REGION) }),
      sslSupportMethod: "sni-only",
      // Newer policies aren't known to exist in China.
      minimumProtocolVersion: this.isChinese ? "TLSv1.2_2018" : "TLSv1.2_2021",
    };
  }

  pointAt({ domainName, hostedZoneId }: CloudfrontDistribution): void {
    for (const type of this.isChinese ? ["A"] : ["A", "AAAA"]) {
      this.alias(type.toLowerCase(), this.name, type, { name: domainName, zoneId: hostedZoneId });
    }
  }

  /** Returns the ARN of a certificate for `originName`. */
  certifyOrigin(): string {
    return this.certify("origin-certificate", this.originName);
  }

  pointOriginAt({ dnsName, zoneId }: Lb): void {
    this.alias("origin", this.originName, "A", { name: dnsName, zoneId });
  }

  private alias(id: string, name: string, type: string, target: { name: string; zoneId: string }): void {
    new Route53Record(this, id, {
      zoneId: this.zoneId,
      name,
      type,
      alias: { ...target, evaluateTargetHealth: false },
    });
  }

  private certify(id: string, domainName: string, region?: string): string {
    return new Certificate(this, id, { domainName, zoneId: this.zoneId, region }).arnOutput.asString();
  }
}
