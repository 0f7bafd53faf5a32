import { DataAwsEc2ManagedPrefixList } from "@cdktf/provider-aws/lib/data-aws-ec2-managed-prefix-list";
import { SecurityGroup as AwsSecurityGroup } from "@cdktf/provider-aws/lib/security-group";
import {
  VpcSecurityGroupEgressRule,
  type VpcSecurityGroupEgressRuleConfig,
} from "@cdktf/provider-aws/lib/vpc-security-group-egress-rule";
import { VpcSecurityGroupIngressRule } from "@cdktf/provider-aws/lib/vpc-security-group-ingress-rule";
import { Construct } from "constructs";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";

export type SecurityGroupProps =
  | { readonly vpcId: string; readonly description: string }
  /** A group that is managed elsewhere and only gets rules from us. */
  | { readonly existingId: string };

/** One TCP port, or the first and last of a range. */
export type Ports = number | readonly [number, number];

/** A role in the network. Nothing goes in or out until a rule with a reason allows it. */
export class SecurityGroup extends Construct {
  readonly id: string;

  constructor(scope: Construct, id: string, props: SecurityGroupProps) {
    super(scope, id);
    const name = awsName(StageStack.of(this).stage, id);
    this.id =
      "existingId" in props
        ? props.existingId
        : new AwsSecurityGroup(this, "this", { name, ...props, tags: { Name: name } }).id;
  }

  mayReach(target: SecurityGroup, ports: Ports, reason: string): void {
    new VpcSecurityGroupEgressRule(this, `to-${target.node.id}`, {
      ...this.rule(ports, reason),
      referencedSecurityGroupId: target.id,
    });
    new VpcSecurityGroupIngressRule(target, `from-${this.node.id}`, {
      ...target.rule(ports, reason),
      referencedSecurityGroupId: this.id,
    });
  }

  mayReachInternet(ports: Ports, reason: string): void {
    const id = `to-internet-${[ports].flat().join("-")}`;
    new VpcSecurityGroupEgressRule(this, `${id}-ipv4`, {
      ...this.rule(ports, reason),
      cidrIpv4: "0.0.0.0/0",
    });
    new VpcSecurityGroupEgressRule(this, `${id}-ipv6`, { ...this.rule(ports, reason), cidrIpv6: "::/0" });
  }

  /** The prefix list counts as 55 of a group's 60 rules, so a group can do this for one port only. */
  admitCloudFront(port: number, reason: string): void {
    // Traffic from a VPC origin keeps CloudFront's addresses: allowing the VPC's range gives 504.
    const edge = new DataAwsEc2ManagedPrefixList(this, "cloudfront", {
      name: "com.amazonaws.global.cloudfront.origin-facing",
    });
    new VpcSecurityGroupIngressRule(this, "from-cloudfront", {
      ...this.rule(port, reason),
      prefixListId: edge.id,
    });
  }

  admitInternet(port: number, reason: string): void {
    new VpcSecurityGroupIngressRule(this, "from-internet", {
      ...this.rule(port, reason),
      cidrIpv4: "0.0.0.0/0",
    });
  }

  private rule(ports: Ports, description: string): VpcSecurityGroupEgressRuleConfig {
    const [fromPort, toPort] = typeof ports === "number" ? [ports, ports] : ports;
    return { securityGroupId: this.id, ipProtocol: "tcp", fromPort, toPort, description };
  }
}
