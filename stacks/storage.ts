import { CloudfrontOriginAccessIdentity } from "@cdktf/provider-aws/lib/cloudfront-origin-access-identity";
import { Fn } from "cdktf";
import type { Construct } from "constructs";
import { readableByCloudFront, writableByLogDelivery } from "../src/aws/base/bucket-policies";
import { guardOf } from "../src/aws/base/deletion-guard";
import { mount } from "../src/aws/base/grants";
import { FileSystem } from "../src/aws/modules/file-system";
import { PrivateBucket, type PrivateBucketConfig } from "../src/aws/modules/private-bucket";
import { awsName, bucketName } from "../src/aws/base/names";
import type { Grant } from "../src/aws/base/role";
import { StageStack } from "../src/aws/base/stack";
import { USERS } from "../src/mirror/hosts";
import type { Stage } from "../src/mirror/site/model";
import { partitionOf } from "../src/toolkit/partition";
import { DAY } from "../src/support/units";
import type { NetworkStack } from "./network";

/** `write` and `read` show the same tree as different users; `tools` holds the tunasync release and locks. */
export type AccessPoint = "write" | "read" | "tools";

/** The storage stack as a later stack sees it. */
export interface Storage {
  readonly fileSystemId: string;
  readonly packageBucketDomain: string;
  /** These outputs exist only there. @internal */
  readonly china: { readonly bucketIdentityPath: string; readonly logBucketDomain: string };
  accessPointId(name: AccessPoint): string;
  mount(name: AccessPoint): Grant;
}

/** All that holds data, in a state of its own. */
export class StorageStack extends StageStack {
  constructor(scope: Construct, stage: Stage, needs: { network: NetworkStack }) {
    super(scope, stage, "storage");
    const network = needs.network.seenFrom(this);
    const { existing } = stage.storage;

    // Terraform must know these keys before the network exists.
    const zones: [string, string][] =
      stage.network.existing?.subnets.map((id) => [id, id]) ??
      Array.from({ length: stage.network.zones }, (_, index) => [
        `zone-${index + 1}`,
        Fn.element(network.privateSubnetIds, index) as string,
      ]);
    const writer = { uid: USERS.sync.uid, gid: USERS.sync.gid };
    const fileSystem = new FileSystem(this, "file-system", {
      name: awsName(stage, "mirrors"),
      existingFileSystemId: existing?.fileSystem,
      subnetIds: Object.fromEntries(zones),
      securityGroupIds: [network.securityGroupId("file_system")],
      throughputMode: stage.storage.throughput,
      infrequentAccessAfterDays: stage.storage.infrequentAfter / DAY,
      backup: stage.storage.backup,
      accessPoints: {
        write: { path: "/mirrors", ...writer },
        read: {
          path: "/mirrors",
          uid: USERS.serve.uid,
          gid: USERS.serve.gid,
          ownerUid: writer.uid,
          ownerGid: writer.gid,
        },
        tools: { path: "/tools", ...writer },
      },
    });

    const bucket = (
      purpose: "packages" | "logs" | "config",
      inputs: Partial<PrivateBucketConfig>,
    ): PrivateBucket =>
      new PrivateBucket(this, purpose, {
        name: bucketName(stage, purpose),
        forceDestroy: stage.disposable,
        ...inputs,
      });
    // China has only the older ways for CloudFront to read a bucket and to log to one: an identity, and ACLs.
    const identity = !partitionOf(stage).cloudFront.originAccessControl
      ? new CloudfrontOriginAccessIdentity(this, "cloudfront", { comment: awsName(stage, "mirror") })
      : undefined;
    const packages = bucket("packages", {
      abortUploadsAfterDays: 7,
      policyDocuments: [readableByCloudFront(this, bucketName(stage, "packages"), identity?.iamArn)],
    });
    const logs = bucket("logs", {
      abortUploadsAfterDays: 7,
      expireAfterDays: stage.logs.keep / DAY,
      ...(identity
        ? { acls: true }
        : { policyDocuments: [writableByLogDelivery(this, bucketName(stage, "logs"))] }),
    });
    // Besides what Terraform puts there, it holds only requests and the watcher's notes.
    const config = bucket("config", { forceDestroy: true });

    for (const name of this.keepsData ? ["file_system", "packages", "logs"] : [])
      this.addMove(`terraform_data.keep_${name}`, guardOf(`module.${name}`));

    this.output(
      "file_system_id",
      fileSystem.idOutput.asString(),
      "The EFS file system that holds the mirrors",
    );
    this.output("access_point_ids", fileSystem.accessPointIdsOutput, "Its access points, by use");
    this.output(
      "package_bucket",
      packages.nameOutput,
      "The bucket of the status, and of mirrors that sync to S3",
    );
    this.output("package_bucket_domain", packages.regionalDomainNameOutput, "Its host name, for CloudFront");
    this.output("log_bucket", logs.nameOutput, "The bucket of access logs");
    this.output("config_bucket", config.nameOutput, "The bucket that hosts read their configuration from");
    if (identity) {
      this.output(
        "package_bucket_identity",
        identity.cloudfrontAccessIdentityPath,
        "Who CloudFront reads the package bucket as",
      );
      this.output(
        "log_bucket_domain",
        logs.regionalDomainNameOutput,
        "The log bucket's host name, for CloudFront",
      );
    }
  }

  seenFrom(consumer: StageStack): Storage {
    const outputs = consumer.outputsOf(this);
    const fileSystemId = outputs.getString("file_system_id");
    const accessPointId = (name: AccessPoint): string => outputs.getString(`access_point_ids.${name}`);
    return {
      fileSystemId,
      packageBucketDomain: outputs.getString("package_bucket_domain"),
      china: {
        bucketIdentityPath: outputs.getString("package_bucket_identity"),
        logBucketDomain: outputs.getString("log_bucket_domain"),
      },
      accessPointId,
      mount: (name) =>
        mount(
          consumer.arn("elasticfilesystem", `file-system/${fileSystemId}`),
          consumer.arn("elasticfilesystem", `access-point/${accessPointId(name)}`),
          name === "read" ? "read" : "write",
        ),
    };
  }
}
