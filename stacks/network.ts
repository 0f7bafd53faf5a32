import type { Construct } from "constructs";
import type { Placement } from "../src/aws/compute/host-group";
import { LISTENER_PORT, PUBLIC_PORT } from "../src/aws/compute/load-balancer";
import { AlertTopic } from "../src/aws/modules/alert-topic";
import { Vpc } from "../src/aws/modules/network";
import { awsName } from "../src/aws/base/names";
import { outboundPorts } from "../src/aws/compute/outbound-ports";
import { SecurityGroup } from "../src/aws/base/security-group";
import { StageStack } from "../src/aws/base/stack";
import { literal } from "../src/aws/base/text";
import { PORTS } from "../src/mirror/hosts";
import type { Stage } from "../src/mirror/site/model";
import { partitionOf } from "../src/toolkit/partition";

const NFS = 2049;
// Every host needs HTTPS, for dnf and AWS's APIs.
const AWS = "https://";
// Sync scripts follow links and redirects to either kind of web address.
const WEB = "http://";

export type NetworkRole =
  "manager" | "manager_lb" | "database" | "worker" | "server" | "origin" | "file_system";

/** The network stack as a later stack sees it. */
export interface Network {
  readonly vpcId: string;
  /** For load balancers, EFS and Valkey. */
  readonly privateSubnetIds: string[];
  /** For a load balancer that faces the internet. */
  readonly publicSubnetIds: string[];
  readonly alertTopicArn: string;
  /** Whoever publishes to the topic needs its key. */
  readonly alertKeyArn: string;
  securityGroupId(role: NetworkRole): string;
  placement(role: NetworkRole): Placement;
}

/** Where things run, who may reach what, and where alerts go. */
export class NetworkStack extends StageStack {
  constructor(scope: Construct, stage: Stage) {
    super(scope, stage, "network");

    const { vpcId, publicSubnetIds, privateSubnetIds } = this.vpc();
    const group = (role: NetworkRole, description: string): SecurityGroup =>
      new SecurityGroup(this, role.replace("_", "-"), { vpcId, description });

    const manager = group("manager", "tunasync manager");
    const managerLb = group("manager_lb", "Load balancer of the tunasync manager");
    const database = group("database", "Valkey");
    const worker = group("worker", "tunasync workers");
    const server = group("server", "nginx hosts");
    const origin = group("origin", "Load balancer of the nginx hosts");
    const fileSystem = stage.storage.existing
      ? new SecurityGroup(this, "file-system", { existingId: stage.storage.existing.securityGroup })
      : group("file_system", "EFS mount targets");

    if (!partitionOf(stage).cloudFront.privateOrigins)
      origin.admitInternet(PUBLIC_PORT, "Cache misses: China has no list of CloudFront addresses");
    else origin.admitCloudFront(LISTENER_PORT, "Cache misses");
    origin.mayReach(server, PORTS.server, "Cache misses and health checks");
    server.mayReach(fileSystem, NFS, "nginx reads the mirrors");

    worker.mayReach(fileSystem, NFS, "Workers write the mirrors");
    worker.mayReach(managerLb, LISTENER_PORT, "Workers register and report");
    managerLb.mayReach(manager, PORTS.manager, "Reports and health checks");
    manager.mayReach(worker, PORTS.worker, "The manager starts and stops jobs");
    manager.mayReach(database, PORTS.database, "The manager keeps the status of jobs");
    manager.mayReach(fileSystem, NFS, "The manager reads the cached tunasync release");

    const tunasync = [AWS, stage.tunasync.url ?? AWS];
    const upstreams = stage.mirrors.flatMap((mirror) =>
      mirror.command ? [mirror.upstream, WEB] : [mirror.upstream],
    );
    for (const [hosts, addresses, reason] of [
      [server, [AWS], "Packages and AWS APIs"],
      [manager, tunasync, "Packages, AWS APIs and the tunasync release"],
      [worker, [...tunasync, ...upstreams], "Upstreams, packages, AWS APIs and the tunasync release"],
    ] as const) {
      for (const ports of outboundPorts(addresses)) hosts.mayReachInternet(ports, reason);
    }

    const alerts = new AlertTopic(this, "alerts", {
      name: awsName(stage, "alerts"),
      emailAddresses: stage.alerts.email.map(literal),
    });

    const groups = [manager, managerLb, database, worker, server, origin, fileSystem];
    const groupIds = Object.fromEntries(groups.map(({ node, id }) => [node.id.replace("-", "_"), id]));
    this.output("vpc_id", vpcId, "The VPC");
    this.output("public_subnet_ids", publicSubnetIds, "Subnets with a route to the internet");
    this.output("private_subnet_ids", privateSubnetIds, "Subnets of the load balancers, EFS and Valkey");
    this.output("security_group_ids", groupIds, "The security group of each role");
    this.output("alert_topic_arn", alerts.arnOutput, "The topic that alerts go to");
    this.output("alert_key_arn", alerts.keyArnOutput, "The key that encrypts it");
  }

  seenFrom(consumer: StageStack): Network {
    const outputs = consumer.outputsOf(this);
    const { existing, nat } = this.stage.network;
    const securityGroupId = (role: NetworkRole): string => outputs.getString(`security_group_ids.${role}`);
    const privateSubnetIds = outputs.getList("private_subnet_ids");
    const publicSubnetIds = outputs.getList("public_subnet_ids");
    const alertTopicArn = outputs.getString("alert_topic_arn");
    return {
      vpcId: outputs.getString("vpc_id"),
      privateSubnetIds,
      publicSubnetIds,
      alertTopicArn,
      alertKeyArn: outputs.getString("alert_key_arn"),
      securityGroupId,
      placement: (role) => ({
        // Without NAT, hosts reach their upstreams from public addresses, with no inbound rule from the internet.
        subnetIds: nat ? privateSubnetIds : publicSubnetIds,
        publicAddress: existing?.publicAddresses ?? !nat,
        securityGroupId: securityGroupId(role),
        alertTopicArn,
      }),
    };
  }

  private vpc(): { vpcId: string; publicSubnetIds: readonly string[]; privateSubnetIds: readonly string[] } {
    const { existing, cidr, zones, nat } = this.stage.network;
    if (existing)
      return { vpcId: existing.vpc, publicSubnetIds: existing.subnets, privateSubnetIds: existing.subnets };

    const vpc = new Vpc(this, "vpc", {
      name: awsName(this.stage, "vpc"),
      cidrBlock: cidr,
      zoneCount: zones,
      nat,
    });
    return {
      vpcId: vpc.vpcIdOutput.asString(),
      publicSubnetIds: vpc.publicSubnetIdsOutput.asList(),
      privateSubnetIds: vpc.privateSubnetIdsOutput.asList(),
    };
  }
}
