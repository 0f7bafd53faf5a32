import { AutoscalingGroup } from "@cdktf/provider-aws/lib/autoscaling-group";
import { AutoscalingNotification } from "@cdktf/provider-aws/lib/autoscaling-notification";
import { AutoscalingPolicy } from "@cdktf/provider-aws/lib/autoscaling-policy";
import { CloudwatchLogGroup } from "@cdktf/provider-aws/lib/cloudwatch-log-group";
import { type ITerraformDependable, Lazy, TerraformAsset, Token } from "cdktf";
import { Construct } from "constructs";
import { UserError } from "../../support/errors";
import { BOOT_HOOK, type Host, METRICS_NAMESPACE, type Wiring } from "../../mirror/hosts";
import { tunasyncRelease } from "../../mirror/tunasync/release";
import type { Hosts } from "../../mirror/site/model";
import { DAY } from "../../support/units";
import { BucketObject } from "../base/bucket-object";
import { putMetrics, readObjects, sessionManager, writeLogs } from "../base/grants";
import { HostFiles } from "./host-files";
import { hostTemplate } from "./launch-template";
import type { LoadBalancer } from "./load-balancer";
import { awsName, bucketName, logGroupName } from "../base/names";
import { type Grant, Role } from "../base/role";
import { StageStack } from "../base/stack";
import { StandIns } from "./stand-ins";

const USER_DATA_LIMIT = 16_384;
// A worker may have to wait for the manager, and for its predecessor to let go of the trees.
const BOOT_SECONDS = 1800;

const HEALTHY_SHARE = {
  "launch-first": { minHealthyPercentage: 100, maxHealthyPercentage: 200 },
  "terminate-first": { minHealthyPercentage: 0, maxHealthyPercentage: 100 },
};

export interface Placement {
  readonly subnetIds: string[];
  readonly publicAddress: boolean;
  readonly securityGroupId: string;
  /** Told of every launch and termination. */
  readonly alertTopicArn: string;
}

export interface HostGroupProps<Refs> {
  readonly hosts: Hosts;
  readonly placement: Placement;
  /** Exactly one host without it. */
  readonly size?: { readonly min: number; readonly max: number };
  /** `launch-first` leaves no gap; `terminate-first` never has two hosts at work. */
  readonly replacement: keyof typeof HEALTHY_SHARE;
  /** Judges the hosts' health. Without it, only EC2's own checks do. */
  readonly loadBalancer?: LoadBalancer;
  /** What the hosts may do besides booting and reporting. */
  readonly grants: readonly Grant[];
  /** What must be up before the first host boots. */
  readonly after?: ITerraformDependable[];
  /** Values that AWS assigns, for `render`. */
  readonly refs: Refs;
  readonly render: (wiring: Omit<Wiring, "fileSystemId"> & Refs) => Host;
}

/** An Auto Scaling group of disposable hosts, with their role, logs and configuration in S3. */
export class HostGroup<Refs extends Record<string, string>> extends Construct {
  readonly group: AutoscalingGroup;
  readonly files: HostFiles;

  constructor(scope: Construct, id: string, props: HostGroupProps<Refs>) {
    super(scope, id);
    const stack = StageStack.of(this);
    const { stage } = stack;
    const { placement, loadBalancer } = props;
    const name = awsName(stage, id);
    const wiring = {
      group: name,
      configBucket: bucketName(stage, "config"),
      configPrefix: `${id}/`,
      logGroup: logGroupName(stage, id),
    };

    const standIns = new StandIns();
    const revision = Lazy.stringValue({ produce: () => this.files.revision });
    const host = props.render({ ...wiring, ...standIns.for({ ...props.refs, revision }) });
    checkUserDataSize(this, host.userData);

    this.files = new HostFiles(this, host, wiring, standIns);
    const config = [...this.files.objects];
    const release = tunasyncRelease(stage.tunasync, props.hosts);
    const archivePrefix = release.prefix + wiring.configPrefix;
    // Only hosts that install tunasync name its archive.
    const fromBucket = !release.url && host.userData.includes(release.file);
    if (fromBucket && release.archive) {
      const asset = new TerraformAsset(this, "archive", { path: release.archive, assetHash: release.sha256 });
      config.push(
        new BucketObject(this, "tunasync", {
          bucket: wiring.configBucket,
          key: archivePrefix + release.file,
          source: asset.path,
          sourceHash: stack.checksumOf(asset.path),
          contentType: "application/gzip",
        }),
      );
    }
    const logs = new CloudwatchLogGroup(this, "logs", {
      name: wiring.logGroup,
      retentionInDays: stage.logs.keep / DAY,
    });

    const groupArn = stack.arn("autoscaling", `autoScalingGroup:*:autoScalingGroupName/${name}`);
    const role = new Role(this, "role", {
      name,
      service: "ec2",
      grants: [
        ...props.grants,
        ...readObjects(stack.bucketArn(wiring.configBucket), wiring.configPrefix),
        ...(fromBucket ? readObjects(stack.bucketArn(wiring.configBucket), archivePrefix) : []),
        writeLogs(stack.arn("logs", `log-group:${wiring.logGroup}`)),
        putMetrics(METRICS_NAMESPACE),
        { actions: ["autoscaling:CompleteLifecycleAction"], resources: [groupArn] },
        sessionManager,
      ],
    });

    const template = hostTemplate(this, {
      ...placement,
      name,
      hosts: props.hosts,
      role,
      userData: standIns.finish(host.userData),
      // Only a group that scales has to notice a change quickly.
      detailedMetrics: props.size !== undefined,
    });
    const healthy = HEALTHY_SHARE[props.replacement];
    this.group = new AutoscalingGroup(this, "this", {
      name,
      minSize: props.size?.min ?? 1,
      maxSize: props.size?.max ?? 1,
      desiredCapacity: props.size ? undefined : 1,
      vpcZoneIdentifier: placement.subnetIds,
      // "$Latest" would never start a refresh.
      launchTemplate: { id: template.id, version: Token.asString(template.latestVersion) },
      // AWS refuses `auto_rollback` and `skip_matching` for a template that resolves its image at launch.
      instanceRefresh: { strategy: "Rolling", preferences: healthy },
      instanceMaintenancePolicy: healthy,
      // Rebalancing across zones launches first, whatever the policy above says.
      suspendedProcesses: props.replacement === "terminate-first" ? ["AZRebalance"] : undefined,
      // Only the last step of a good boot completes the hook. A separate hook resource would miss the first host.
      initialLifecycleHook: [
        {
          name: BOOT_HOOK,
          lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING",
          defaultResult: "ABANDON",
          heartbeatTimeout: BOOT_SECONDS,
        },
      ],
      waitForCapacityTimeout: `${BOOT_SECONDS / 60 + 5}m`,
      // Auto Scaling retries a failed launch, as an account's very first often is. Terraform would give up and taint the group.
      ignoreFailedScalingActivities: true,
      targetGroupArns: loadBalancer && [loadBalancer.targets.arn],
      healthCheckType: loadBalancer ? "ELB" : "EC2",
      healthCheckGracePeriod: 180,
      defaultCooldown: 30,
      enabledMetrics: ["GroupInServiceInstances"],
      tag: Object.entries(stack.tags).map(([key, value]) => ({ key, value, propagateAtLaunch: false })),
      dependsOn: [
        ...config,
        logs,
        role.policy,
        ...(loadBalancer ? [loadBalancer.listener] : []),
        ...(props.after ?? []),
      ],
    });

    new AutoscalingNotification(this, "events", {
      groupNames: [this.group.name],
      topicArn: placement.alertTopicArn,
      notifications: ["LAUNCH", "LAUNCH_ERROR", "TERMINATE", "TERMINATE_ERROR"].map(
        (event) => `autoscaling:EC2_INSTANCE_${event}`,
      ),
    });
  }

  /** Adds and removes hosts to keep what each sends near this rate. */
  scaleOnBandwidth(bitsPerSecond: number): void {
    new AutoscalingPolicy(this, "bandwidth", {
      name: "bandwidth",
      autoscalingGroupName: this.group.name,
      policyType: "TargetTrackingScaling",
      estimatedInstanceWarmup: 180,
      targetTrackingConfiguration: {
        predefinedMetricSpecification: { predefinedMetricType: "ASGAverageNetworkOut" },
        // The metric averages one-minute samples, each counting bytes.
        targetValue: Math.round((bitsPerSecond / 8) * 60),
      },
    });
  }
}

function checkUserDataSize(group: Construct, userData: string): void {
  const size = Buffer.byteLength(userData);
  if (size <= USER_DATA_LIMIT) return;
  throw new UserError("too-large", {
    message: `The user data of ${group.node.path} takes up to ${size} bytes, and EC2 accepts ${USER_DATA_LIMIT}.`,
    fix: "Shorten it, or move the large part to the host's configuration in S3.",
  });
}
