import { ElasticacheReplicationGroup } from "@cdktf/provider-aws/lib/elasticache-replication-group";
import { ElasticacheSubnetGroup } from "@cdktf/provider-aws/lib/elasticache-subnet-group";
import { Construct } from "constructs";
import { PORTS } from "../../mirror/hosts";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";

export interface ValkeyProps {
  readonly nodeType: string;
  readonly subnetIds: string[];
  readonly securityGroupId: string;
}

/** One Valkey node with TLS. It has no password, which would land in the state: the security group guards it. */
export class Valkey extends Construct {
  readonly host: string;

  constructor(scope: Construct, id: string, props: ValkeyProps) {
    super(scope, id);
    const name = awsName(StageStack.of(this).stage, id, 40);

    const subnets = new ElasticacheSubnetGroup(this, "subnets", { name, subnetIds: props.subnetIds });
    // Valkey exists only as a replication group. Cluster mode is off, as tunasync's client needs.
    this.host = new ElasticacheReplicationGroup(this, "this", {
      replicationGroupId: name,
      description: "Status of the tunasync jobs",
      engine: "valkey",
      engineVersion: "8.0",
      nodeType: props.nodeType,
      numCacheClusters: 1,
      port: PORTS.database,
      subnetGroupName: subnets.name,
      securityGroupIds: [props.securityGroupId],
      atRestEncryptionEnabled: "true",
      transitEncryptionEnabled: true,
      snapshotRetentionLimit: 1,
      applyImmediately: true,
    }).primaryEndpointAddress;
  }
}
