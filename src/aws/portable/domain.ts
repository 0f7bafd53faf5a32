import type {
  CloudfrontDistribution,
  CloudfrontDistributionViewerCertificate,
} from "@cdktf/provider-aws/lib/cloudfront-distribution";
import { DataAwsRoute53Zone } from "@cdktf/provider-aws/lib/data-aws-route53-zone";
import { Route53Record } from "@cdktf/provider-aws/lib/route53-record";
import { Token } from "cdktf";
import { Construct } from "constructs";
import { partitionOf } from "../../toolkit/partition";
import { CLOUDFRONT_REGION } from "../base/names";
import { StageStack } from "../base/stack";
import type { PublicName } from "../edge/domain";
import { Certificate } from "../modules/certificate";

const ifDomain = (value: string, otherwise = "null"): string =>
  `\${var.domain == null ? ${otherwise} : ${value}}`;

/** The domain of a module, which its caller may leave out. */
export class CallersDomain extends Construct implements PublicName {
  readonly aliases = Token.asList("${var.domain[*]}");
  readonly viewerCertificate: CloudfrontDistributionViewerCertificate;
  private readonly zoneId: string;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    const zone = new DataAwsRoute53Zone(this, "zone", { name: "${var.zone}", privateZone: false });
    zone.addOverride("count", "${var.zone == null ? 0 : 1}");
    this.zoneId = `\${one(data.aws_route53_zone.${zone.friendlyUniqueId}[*].zone_id)}`;

    const certificate = new Certificate(this, "certificate", {
      domainName: "${var.domain}",
      region: CLOUDFRONT_REGION,
      zoneId: this.zoneId,
    });
    certificate.addOverride("count", "${var.domain != null && var.certificate_arn == null ? 1 : 0}");
    this.viewerCertificate = {
      cloudfrontDefaultCertificate: Token.asAny("${var.domain == null}"),
      acmCertificateArn: ifDomain(
        `coalesce(var.certificate_arn, one(module.${certificate.friendlyUniqueId}[*].arn))`,
      ),
      sslSupportMethod: ifDomain('"sni-only"'),
      minimumProtocolVersion: ifDomain(`"${partitionOf(StageStack.of(this).stage).cloudFront.tlsPolicy}"`),
    };
  }

  hostOf({ friendlyUniqueId }: CloudfrontDistribution): string {
    return ifDomain("var.domain", `aws_cloudfront_distribution.${friendlyUniqueId}.domain_name`);
  }

  pointAt(
    { domainName, hostedZoneId, friendlyUniqueId }: CloudfrontDistribution,
    { ipv6 }: { ipv6: boolean },
  ): void {
    new Route53Record(this, "records", {
      zoneId: this.zoneId,
      name: "${var.domain}",
      type: "${each.key}",
      alias: { name: domainName, zoneId: hostedZoneId, evaluateTargetHealth: false },
    }).addOverride("for_each", `\${toset(var.zone == null ? [] : ${ipv6 ? '["A", "AAAA"]' : '["A"]'})}`);

    const record = `{ name = var.domain, type = "CNAME", value = aws_cloudfront_distribution.${friendlyUniqueId}.domain_name }`;
    StageStack.of(this).output(
      "dns_records",
      `\${var.domain != null && var.zone == null ? [${record}] : []}`,
      "Without a zone, create this record to point the domain at the mirror",
    );
  }
}
