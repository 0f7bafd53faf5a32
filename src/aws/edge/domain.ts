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

/** What a distribution needs of a name that is not CloudFront's. */
export interface PublicName {
  readonly aliases: string[];
  readonly viewerCertificate: CloudfrontDistributionViewerCertificate;
  /** The host that users reach the distribution under. */
  hostOf(distribution: CloudfrontDistribution): string;
  pointAt(distribution: CloudfrontDistribution, options: { ipv6: boolean }): void;
}

/** The mirror's own name: a certificate for it, and its records, in a hosted zone or else as an output. */
export class Domain extends Construct implements PublicName {
  readonly name: string;
  readonly aliases: string[];
  /** For a public load balancer: no certificate can be had for its own name. */
  private readonly originName: string;
  private readonly hostedZoneId?: string;
  /** The directory of the authority that renews an IAM certificate. */
  readonly acme: string;
  readonly viewerCertificate: CloudfrontDistributionViewerCertificate;

  constructor(
    scope: Construct,
    id: string,
    { name, zone, acme, certificate, iamCertificateId }: NonNullable<Stage["domain"]>,
  ) {
    super(scope, id);
    this.name = name;
    this.aliases = [name];
    this.acme = acme;
    this.originName = `origin.${name}`;
    this.hostedZoneId =
      zone && new DataAwsRoute53Zone(this, "zone", { name: zone, privateZone: false }).zoneId;
    this.viewerCertificate = {
      ...(iamCertificateId
        ? { iamCertificateId }
        : { acmCertificateArn: certificate ?? this.certify("certificate", name, CLOUDFRONT_REGION) }),
      sslSupportMethod: "sni-only",
      minimumProtocolVersion: partitionOf(StageStack.of(this).stage).cloudFront.tlsPolicy,
    };
  }

  /** The site file demands a zone wherever one is needed. */
  get zoneId(): string {
    if (this.hostedZoneId) return this.hostedZoneId;
    throw new Error(`${this.name} has no hosted zone.`);
  }

  hostOf(): string {
    return this.name;
  }

  pointAt({ domainName, hostedZoneId }: CloudfrontDistribution, { ipv6 }: { ipv6: boolean }): void {
    if (!this.hostedZoneId) {
      const record = { name: this.name, type: "CNAME", value: domainName };
      return StageStack.of(this).output(
        "dns_records",
        [record],
        "Create this record, to point the name at the mirror",
      );
    }
    for (const type of ipv6 ? ["A", "AAAA"] : ["A"]) {
      this.alias(type.toLowerCase(), this.name, type, { name: domainName, zoneId: hostedZoneId });
    }
  }

  /** Returns the ARN of a certificate for the public load balancer. */
  certifyOrigin(): string {
    return this.certify("origin-certificate", this.originName);
  }

  /** Points the name that `certifyOrigin` certifies at the load balancer, and returns that name. */
  nameOrigin({ dnsName, zoneId }: Lb): string {
    this.alias("origin", this.originName, "A", { name: dnsName, zoneId });
    return this.originName;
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
    const zoneId = this.hostedZoneId;
    const certificate = new Certificate(this, id, {
      domainName,
      region,
      ...(zoneId ? { zoneId } : { createRecords: false }),
    });
    if (!zoneId)
      StageStack.of(this).output(
        "certificate_records",
        certificate.validationRecordsOutput,
        "Create these records, and keep them, for the certificate",
      );
    return certificate.arnOutput;
  }
}
