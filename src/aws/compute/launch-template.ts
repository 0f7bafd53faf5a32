import { IamInstanceProfile } from "@cdktf/provider-aws/lib/iam-instance-profile";
import { LaunchTemplate } from "@cdktf/provider-aws/lib/launch-template";
import { Fn, TerraformLocal } from "cdktf";
import type { Construct } from "constructs";
import type { Hosts } from "../../mirror/site/model";
import type { Role } from "../base/role";
import { StageStack } from "../base/stack";

export interface HostTemplateProps {
  readonly name: string;
  readonly hosts: Hosts;
  readonly role: Role;
  readonly securityGroupId: string;
  readonly publicAddress: boolean;
  readonly userData: string;
  /** Metrics every minute rather than every five, which costs extra. */
  readonly detailedMetrics: boolean;
}

/** A host's launch template: Amazon Linux 2023, an encrypted disk, a role, IMDSv2 only, and no SSH key. */
export function hostTemplate(scope: Construct, props: HostTemplateProps): LaunchTemplate {
  const { name, hosts } = props;
  const tags = { ...StageStack.of(scope).tags, Name: name };
  const profile = new IamInstanceProfile(scope, "profile", { name, role: props.role.name });
  const userData = new TerraformLocal(scope, "user-data", props.userData);

  return new LaunchTemplate(scope, "template", {
    name,
    // EC2 resolves this at launch. Read by Terraform, each new image would replace every host on the next apply.
    imageId:
      hosts.ami ??
      `resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-${hosts.architecture}`,
    instanceType: hosts.instanceType,
    iamInstanceProfile: { arn: profile.arn },
    userData: Fn.base64encode(userData.asString),
    updateDefaultVersion: true,
    monitoring: { enabled: props.detailedMetrics },
    // One hop keeps the role's credentials from containers on Docker's bridge.
    metadataOptions: { httpEndpoint: "enabled", httpTokens: "required", httpPutResponseHopLimit: 1 },
    networkInterfaces: [
      {
        associatePublicIpAddress: String(props.publicAddress),
        securityGroups: [props.securityGroupId],
        deleteOnTermination: "true",
      },
    ],
    blockDeviceMappings: [
      {
        deviceName: "/dev/xvda",
        // The AWS-managed key: a customer key would have to name a role that new accounts don't have yet.
        ebs: {
          volumeType: "gp3",
          volumeSize: Math.ceil(hosts.disk / 2 ** 30),
          encrypted: "true",
          deleteOnTermination: "true",
        },
      },
    ],
    tagSpecifications: ["instance", "volume"].map((resourceType) => ({ resourceType, tags })),
  });
}
