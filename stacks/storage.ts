import type { Construct } from "constructs";
import { StageAlerts } from "../src/aws/base/alerts";
import { guardOf } from "../src/aws/base/deletion-guard";
import { describeOnDemand } from "../src/aws/base/mirror-summary";
import type { Panel } from "../src/aws/base/monitoring";
import type { Grant } from "../src/aws/base/role";
import { StageStack } from "../src/aws/base/stack";
import { onDemandModule, onDemandPanel } from "../src/aws/compute/on-demand";
import type { OnDemandOutputs } from "../src/aws/edge/on-demand-origins";
import { MIRRORS_OUTPUT, takesMirrors } from "../src/aws/portable/mirrors";
import { logBucket, packageBucket, stageBucket } from "../src/aws/storage/buckets";
import { fileSystemPanel, mirrorFileSystem, mount } from "../src/aws/storage/file-system";
import type { Stage } from "../src/mirror/site/model";
import { hasHosts, onDemandMirrors } from "../src/mirror/site/sorts";
import { partitionOf } from "../src/toolkit/partition";
import type { NetworkStack } from "./network";

/** `write` and `read` show the same tree as different users; `tools` holds the tunasync release and locks. */
export type AccessPoint = "write" | "read" | "tools";

/** The storage stack as a later stack sees it. */
export interface Storage {
  readonly fileSystemId: string;
  readonly packageBucketDomain: string;
  /** Who CloudFront reads the package bucket as, where it has no origin access control. @internal */
  readonly packageBucketIdentity?: string;
  /** Where CloudFront writes its logs, if they aren't delivered. @internal */
  readonly logBucketDomain?: string;
  /** The origins of the on-demand mirrors. @internal */
  onDemand(): OnDemandOutputs;
  accessPointId(name: AccessPoint): string;
  mount(name: AccessPoint): Grant;
}

/** All that holds data, in a state of its own: buckets, the functions that fill one on demand and, given a network, the file system. */
export class StorageStack extends StageStack {
  /** The network's, or else its own. Every stage has this stack, so later ones find the alerts here. @internal */
  readonly stageAlerts: StageAlerts;
  /** @internal */
  private readonly hasFileSystem: boolean;

  constructor(scope: Construct, stage: Stage, needs: { network?: NetworkStack }) {
    super(scope, stage, "storage");
    const network = needs.network?.seenFrom(this);
    this.stageAlerts = needs.network?.stageAlerts ?? new StageAlerts(this, "stage-alerts");
    this.hasFileSystem = network !== undefined;

    if (network) {
      const files = mirrorFileSystem(this, network.privateSubnetIds, network.securityGroupId("file_system"));
      this.output("file_system_id", files.idOutput, "The EFS file system that holds the mirrors");
      this.output("access_point_ids", files.accessPointIdsOutput, "The file system's access points, by use");
    }

    const { bucket: packages, identityPath } = packageBucket(this);
    this.output(
      "package_bucket",
      packages.nameOutput,
      "The bucket of the status, and of mirrors that sync to S3",
    );
    this.output(
      "package_bucket_domain",
      packages.regionalDomainNameOutput,
      "The package bucket's host name, for CloudFront",
    );
    if (identityPath)
      this.output("package_bucket_identity", identityPath, "Who CloudFront reads the package bucket as");

    const logs = logBucket(this);
    this.output("log_bucket", logs.nameOutput, "The bucket of access logs");
    if (!partitionOf(stage).cloudFront.logDelivery)
      this.output(
        "log_bucket_domain",
        logs.regionalDomainNameOutput,
        "The log bucket's host name, for CloudFront",
      );

    // Besides what Terraform puts there, it holds only requests and the watcher's notes.
    const config = stageBucket(this, "config", { forceDestroy: true });
    this.output("config_bucket", config.nameOutput, "The bucket that hosts read their configuration from");

    // Even with no on-demand mirror, so that the store outlives the last of them.
    const onDemand = partitionOf(stage).functionUrls ? onDemandModule(this) : undefined;
    if (onDemand && onDemandMirrors(stage).length > 0) {
      this.output("on_demand_mirrors", describeOnDemand(stage), "What is fetched on demand");
      this.output(
        "function_domain",
        onDemand.functionDomainNameOutput,
        "The host name of the on-demand function",
      );
      this.output(
        "store_bucket",
        onDemand.bucketNameOutput,
        "The bucket that keeps what is fetched on demand",
      );
      this.output(
        "store_bucket_domain",
        onDemand.bucketDomainNameOutput,
        "The store's host name, for CloudFront",
      );
      this.output("rules_digest", onDemand.rulesDigestOutput, "Changes with the mirrors' waits and blocks");
    }

    for (const name of this.keepsData ? ["file_system", "packages", "logs"] : [])
      this.addMove(`terraform_data.keep_${name}`, guardOf(`module.${name}`));
  }

  seenFrom(consumer: StageStack): Storage {
    const outputs = consumer.outputsOf(this);
    const { originAccessControl, logDelivery } = partitionOf(this.stage).cloudFront;
    const fileSystemId = outputs.getString("file_system_id");
    const accessPointId = (name: AccessPoint): string => outputs.getString(`access_point_ids.${name}`);
    return {
      fileSystemId,
      packageBucketDomain: outputs.getString("package_bucket_domain"),
      packageBucketIdentity: originAccessControl ? undefined : outputs.getString("package_bucket_identity"),
      logBucketDomain: logDelivery ? undefined : outputs.getString("log_bucket_domain"),
      onDemand: () => ({
        functionDomain: outputs.getString("function_domain"),
        storeDomain: outputs.getString("store_bucket_domain"),
        rulesDigest: outputs.getString("rules_digest"),
        mirrors: takesMirrors(this.stage)
          ? `data.terraform_remote_state.${outputs.friendlyUniqueId}.outputs.${MIRRORS_OUTPUT}`
          : undefined,
      }),
      accessPointId,
      mount: (name) => mount(consumer, fileSystemId, accessPointId(name), name === "read" ? "read" : "write"),
    };
  }

  /** @internal */
  override panelsFor(consumer: StageStack): Panel[] {
    const { stage } = this;
    return [
      ...(this.hasFileSystem && hasHosts(stage)
        ? [fileSystemPanel(stage, this.seenFrom(consumer).fileSystemId)]
        : []),
      ...(onDemandMirrors(stage).length > 0 ? [onDemandPanel(stage)] : []),
    ];
  }
}
