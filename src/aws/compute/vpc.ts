import { awsName } from "../base/names";
import type { StageStack } from "../base/stack";
import { Vpc } from "../modules/network";

interface VpcIds {
  readonly vpcId: string;
  readonly publicSubnetIds: readonly string[];
  readonly privateSubnetIds: readonly string[];
}

/** The VPC that the site file names, or else a new one. */
export function stageVpc(stack: StageStack): VpcIds {
  const { existing, cidr, zones, nat } = stack.stage.network;
  if (existing)
    return { vpcId: existing.vpc, publicSubnetIds: existing.subnets, privateSubnetIds: existing.subnets };

  const vpc = new Vpc(stack, "vpc", {
    name: awsName(stack.stage, "vpc"),
    cidrBlock: cidr,
    zoneCount: zones,
    nat,
  });
  return {
    vpcId: vpc.vpcIdOutput,
    publicSubnetIds: vpc.publicSubnetIdsOutput,
    privateSubnetIds: vpc.privateSubnetIdsOutput,
  };
}
