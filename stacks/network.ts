import type { Construct } from "constructs";
import { StageAlerts } from "../src/aws/base/alerts";
import { SecurityGroup } from "../src/aws/compute/security-group";
import { StageStack } from "../src/aws/base/stack";
import type { Placement } from "../src/aws/compute/host-group";
import { LISTENER_PORT, PUBLIC_PORT } from "../src/aws/compute/load-balancer";
import { allowDownloads } from "../src/aws/compute/outbound-ports";
import { stageVpc } from "../src/aws/compute/vpc";
import { PORTS } from "../src/mirror/hosts";
import type { Stage } from "../src/mirror/site/model";
import { partitionOf } from "../src/toolkit/partition";

const NFS = 2049;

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

/** Where hosts run, and who may reach what. As the first stack of its stage, it also holds the alerts. */
export class NetworkStack extends StageStack {
  /** @internal */
  readonly stageAlerts: StageAlerts;

  constructor(scope: Construct, stage: Stage) {
    super(scope, stage, "network");
    this.stageAlerts = new StageAlerts(this, "alerts");

    const { vpcId, publicSubnetIds, privateSubnetIds } = stageVpc(this);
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

    if (partitionOf(stage).cloudFront.privateOrigins) origin.admitCloudFront(LISTENER_PORT, "Cache misses");
    else origin.admitInternet(PUBLIC_PORT, "Cache misses: China has no list of CloudFront addresses");
    origin.mayReach(server, PORTS.server, "Cache misses and health checks");
    server.mayReach(fileSystem, NFS, "nginx reads the mirrors");

    worker.mayReach(fileSystem, NFS, "Workers write the mirrors");
    worker.mayReach(managerLb, LISTENER_PORT, "Workers register and report");
    managerLb.mayReach(manager, PORTS.manager, "Reports and health checks");
    manager.mayReach(worker, PORTS.worker, "The manager starts and stops jobs");
    manager.mayReach(database, PORTS.database, "The manager keeps the status of jobs");
    manager.mayReach(fileSystem, NFS, "The manager reads the cached tunasync release");
    allowDownloads(stage, { server, manager, worker });

    const groups = [manager, managerLb, database, worker, server, origin, fileSystem];
    const groupIds = Object.fromEntries(groups.map(({ node, id }) => [node.id.replace("-", "_"), id]));
    this.output("vpc_id", vpcId, "The VPC");
    this.output("public_subnet_ids", publicSubnetIds, "Subnets with a route to the internet");
    this.output("private_subnet_ids", privateSubnetIds, "Subnets of the load balancers, EFS and Valkey");
    this.output("security_group_ids", groupIds, "The security group of each role");
  }

  seenFrom(consumer: StageStack): Network {
    const outputs = consumer.outputsOf(this);
    const { existing, nat } = this.stage.network;
    const securityGroupId = (role: NetworkRole): string => outputs.getString(`security_group_ids.${role}`);
    const privateSubnetIds = outputs.getList("private_subnet_ids");
    const publicSubnetIds = outputs.getList("public_subnet_ids");
    const { topicArn: alertTopicArn, keyArn: alertKeyArn } = this.stageAlerts.seenFrom(consumer);
    return {
      vpcId: outputs.getString("vpc_id"),
      privateSubnetIds,
      publicSubnetIds,
      alertTopicArn,
      alertKeyArn,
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
}
