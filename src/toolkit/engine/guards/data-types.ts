const BY_PROVIDER = {
  aws: `
    s3_bucket s3_directory_bucket s3tables_table s3tables_table_bucket glacier_vault backup_vault
    efs_file_system fsx_lustre_file_system fsx_ontap_file_system fsx_ontap_volume fsx_openzfs_file_system
    fsx_openzfs_volume fsx_windows_file_system ebs_volume ebs_snapshot
    dynamodb_table dynamodb_global_table db_instance db_snapshot db_cluster_snapshot rds_cluster rds_global_cluster
    docdb_cluster docdbelastic_cluster dsql_cluster neptune_cluster redshift_cluster redshiftserverless_namespace
    keyspaces_keyspace keyspaces_table timestreamwrite_database timestreamwrite_table qldb_ledger
    lightsail_database lightsail_disk lightsail_bucket
    elasticache_cluster elasticache_replication_group elasticache_serverless_cache memorydb_cluster
    opensearch_domain opensearchserverless_collection elasticsearch_domain msk_cluster kinesis_stream
    ecr_repository codecommit_repository codeartifact_repository cognito_user_pool kms_key secretsmanager_secret
    kms_external_key kms_replica_key acmpca_certificate_authority cloudhsm_v2_cluster ssm_parameter ecrpublic_repository
    cloudwatch_log_group cloudwatch_log_stream cloudwatch_event_archive cloudtrail_event_data_store prometheus_workspace
    sqs_queue mq_broker msk_serverless_cluster kinesis_video_stream route53_zone directory_service_directory
    ebs_snapshot_copy fsx_backup fsx_openzfs_snapshot redshift_cluster_snapshot redshiftserverless_snapshot
    docdb_cluster_snapshot neptune_cluster_snapshot memorydb_snapshot backup_logically_air_gapped_vault
    neptunegraph_graph timestreaminfluxdb_db_instance s3vectors_vector_bucket s3vectors_index
    cloudfront_key_value_store cognito_identity_pool grafana_workspace`,
  google: `
    storage_bucket filestore_instance compute_disk compute_region_disk sql_database_instance sql_database
    spanner_instance spanner_database bigtable_instance bigtable_table bigquery_dataset bigquery_table
    firestore_database alloydb_cluster redis_instance redis_cluster artifact_registry_repository kms_crypto_key
    secret_manager_secret logging_project_bucket_config pubsub_subscription compute_snapshot dns_managed_zone`,
  azurerm: `
    storage_account storage_container storage_share managed_disk netapp_volume mssql_server mssql_database
    postgresql_flexible_server postgresql_flexible_server_database mysql_flexible_server mysql_flexible_database
    cosmosdb_account cosmosdb_sql_database cosmosdb_sql_container redis_cache container_registry key_vault
    key_vault_key key_vault_secret log_analytics_workspace recovery_services_vault storage_queue storage_table
    servicebus_queue eventhub snapshot dns_zone`,
  kubernetes: `
    persistent_volume persistent_volume_v1 persistent_volume_claim persistent_volume_claim_v1 namespace namespace_v1`,
  cloudflare: "r2_bucket d1_database workers_kv_namespace",
  digitalocean: "volume spaces_bucket database_cluster",
  hcloud: "volume",
  docker: "volume",
  postgresql: "database",
  mysql: "database",
  mongodbatlas: "cluster advanced_cluster",
};

/** The resource types whose contents go with them, and that no apply can bring back. */
export const DATA_TYPES: ReadonlySet<string> = new Set(
  Object.entries(BY_PROVIDER).flatMap(([provider, types]) =>
    types
      .trim()
      .split(/\s+/)
      .map((type) => `${provider}_${type}`),
  ),
);
