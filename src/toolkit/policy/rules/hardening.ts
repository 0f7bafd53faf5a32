import type { Rule } from "../model";
import { get, isBlock, mayBe } from "../../plan/values";

/** The flag that must be on. S3, DynamoDB and log groups are not here, since AWS always encrypts them. */
const FLAGS: Record<string, string | undefined> = {
  aws_db_instance: "storage_encrypted",
  aws_docdb_cluster: "storage_encrypted",
  aws_ebs_volume: "encrypted",
  aws_efs_file_system: "encrypted",
  aws_elasticache_replication_group: "at_rest_encryption_enabled",
  aws_instance: "root_block_device.encrypted",
  aws_launch_configuration: "root_block_device.encrypted",
  aws_rds_cluster: "storage_encrypted",
};

export const encryptionAtRest: Rule = {
  name: "encryption-at-rest",
  check({ type }, { get: own, report }) {
    const flag = FLAGS[type];
    if (flag && !mayBe(own(flag), true)) report("It is not encrypted at rest.", `Set ${flag} to true.`);
    for (const path of ["block_device_mappings.ebs", "ebs_block_device"]) {
      const disks = type.startsWith("aws_") ? own(path).filter(isBlock) : [];
      if (disks.some((disk) => !mayBe(get(disk, "encrypted"), true)))
        report("A disk is not encrypted.", `Set ${path}.encrypted to true.`);
    }
    const hasKey = own("kms_master_key_id").length > 0;
    if (type === "aws_sns_topic" && !hasKey) report("The topic is not encrypted.", "Set kms_master_key_id.");
    if (type === "aws_sqs_queue" && !hasKey && own("sqs_managed_sse_enabled").includes(false))
      report("The queue is not encrypted.", "Set sqs_managed_sse_enabled to true.");
  },
};

export const imdsV2: Rule = {
  name: "imdsv2",
  check({ type }, { get: own, report }) {
    if (!/^aws_(instance|launch_template|launch_configuration)$/.test(type)) return;
    if (own("launch_template").length > 0 && own("metadata_options").length === 0) return;
    if (mayBe(own("metadata_options.http_tokens"), "required")) return;
    if (own("metadata_options.http_endpoint").includes("disabled")) return;
    report("Instance metadata can be read with no token.", 'Set metadata_options.http_tokens to "required".');
  },
};
