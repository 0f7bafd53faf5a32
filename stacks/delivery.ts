import type { Construct } from "constructs";
import { Cdn } from "../src/aws/edge/cdn";
import { CertificateRenewal } from "../src/aws/edge/certificate-renewal";
import { Domain } from "../src/aws/edge/domain";
import { HostGroup } from "../src/aws/compute/host-group";
import { LoadBalancer, newGate } from "../src/aws/compute/load-balancer";
import { Portal, PORTAL_PATHS } from "../src/aws/edge/portal";
import { StageStack } from "../src/aws/base/stack";
import { PORTS, renderServer, SERVER_HEALTH_PATH } from "../src/mirror/hosts";
import type { Stage } from "../src/mirror/site/model";
import { partitionOf } from "../src/toolkit/partition";
import type { NetworkStack } from "./network";
import type { StorageStack } from "./storage";

/** The delivery stack as a later stack sees it. */
export interface Delivery {
  readonly url: string;
  readonly distributionId: string;
  readonly distributionArn: string;
  /** The load balancer and its target group, as CloudWatch names them. */
  readonly originArnSuffix: string;
  readonly originTargetsArnSuffix: string;
}

/** The way from the file system to a package manager: nginx, a load balancer, CloudFront and its firewall. */
export class DeliveryStack extends StageStack {
  constructor(scope: Construct, stage: Stage, needs: { network: NetworkStack; storage: StorageStack }) {
    super(scope, stage, "delivery");
    const network = needs.network.seenFrom(this);
    const storage = needs.storage.seenFrom(this);

    const domain = stage.domain && new Domain(this, "domain", stage.domain);
    // China has no VPC origins, so there the load balancer is public and answers only with CloudFront's secret.
    const exposed =
      domain && !partitionOf(stage).cloudFront.privateOrigins
        ? { certificateArn: domain.certifyOrigin(), gate: newGate(this, "gate") }
        : undefined;

    const origin = new LoadBalancer(this, "origin", {
      vpcId: network.vpcId,
      subnetIds: exposed ? network.publicSubnetIds : network.privateSubnetIds,
      securityGroupId: network.securityGroupId("origin"),
      targetPort: PORTS.server,
      healthPath: SERVER_HEALTH_PATH,
      // Long enough for an installation image.
      drain: 300,
      exposed,
    });
    if (exposed) domain?.pointOriginAt(origin.resource);

    this.guardLogsOf("server");
    const servers = new HostGroup(this, "server", {
      hosts: stage.servers,
      placement: network.placement("server"),
      size: stage.servers,
      replacement: "launch-first",
      loadBalancer: origin,
      grants: [storage.mount("read")],
      refs: { fileSystemId: storage.fileSystemId, mirrorsAccessPointId: storage.accessPointId("read") },
      render: (wiring) => renderServer(stage, wiring),
    });
    servers.scaleOnBandwidth(stage.servers.bandwidth);

    const { distribution } = new Cdn(this, "cdn", {
      origin,
      domain,
      bucketDomain: storage.packageBucketDomain,
      bucketFolders: stage.mirrors.filter(({ store }) => store === "s3").map(({ name }) => name),
      pages: ["/", "/static/*", ...PORTAL_PATHS],
      china: domain && exposed && { ...storage.china, gate: exposed.gate, originName: domain.originName },
    });
    if (stage.domain && domain && !partitionOf(stage).cloudFront.managedCertificates) {
      new CertificateRenewal(this, "renewal", {
        domain: stage.domain,
        zoneId: domain.zoneId,
        distributionId: distribution.id,
        distributionArn: distribution.arn,
        alertTopicArn: network.alertTopicArn,
      });
    }
    const url = `https://${domain?.name ?? distribution.domainName}`;
    new Portal(this, "portal", { url });

    this.output("url", url, "Where the mirror is served");
    this.output("distribution_id", distribution.id, "The CloudFront distribution");
    this.output("origin_arn_suffix", origin.resource.arnSuffix, "Its load balancer, for metrics");
    this.output("origin_targets_arn_suffix", origin.targets.arnSuffix, "The nginx hosts, for metrics");
  }

  seenFrom(consumer: StageStack): Delivery {
    const outputs = consumer.outputsOf(this);
    const distributionId = outputs.getString("distribution_id");
    return {
      url: outputs.getString("url"),
      distributionId,
      distributionArn: consumer.arn("cloudfront", `distribution/${distributionId}`, { region: "" }),
      originArnSuffix: outputs.getString("origin_arn_suffix"),
      originTargetsArnSuffix: outputs.getString("origin_targets_arn_suffix"),
    };
  }
}
