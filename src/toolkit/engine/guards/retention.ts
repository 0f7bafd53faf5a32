// Changes that leave a resource in place, and yet discard its data or the way back to it.
import { type Change, isLost, type Value, type Values } from "../../plan/model";
import { get, is, isBlock, isHidden, isText, leaves, parseJson } from "../../plan/values";

/** How long or how much is kept, so that less loses data. `forever` is the value that sets no limit. */
const RETENTIONS: Record<string, readonly { path: string; forever?: number }[] | undefined> = {
  aws_cloudwatch_log_group: [{ path: "retention_in_days", forever: 0 }],
  aws_db_instance: [{ path: "backup_retention_period" }],
  aws_rds_cluster: [{ path: "backup_retention_period" }],
  aws_docdb_cluster: [{ path: "backup_retention_period" }],
  aws_neptune_cluster: [{ path: "backup_retention_period" }],
  aws_redshift_cluster: [{ path: "automated_snapshot_retention_period" }],
  aws_elasticache_cluster: [{ path: "snapshot_retention_limit" }],
  aws_elasticache_replication_group: [{ path: "snapshot_retention_limit" }],
  aws_elasticache_serverless_cache: [{ path: "snapshot_retention_limit" }],
  aws_memorydb_cluster: [{ path: "snapshot_retention_limit" }],
  aws_fsx_lustre_file_system: [{ path: "automatic_backup_retention_days" }],
  aws_fsx_ontap_file_system: [{ path: "automatic_backup_retention_days" }],
  aws_fsx_openzfs_file_system: [{ path: "automatic_backup_retention_days" }],
  aws_fsx_windows_file_system: [{ path: "automatic_backup_retention_days" }],
  aws_dynamodb_table: [{ path: "point_in_time_recovery.recovery_period_in_days" }],
  aws_kinesis_stream: [{ path: "retention_period" }],
  aws_sqs_queue: [{ path: "message_retention_seconds" }],
  aws_cloudtrail_event_data_store: [{ path: "retention_period" }],
  aws_cloudwatch_event_archive: [{ path: "retention_days", forever: 0 }],
  aws_timestreamwrite_table: [{ path: "retention_properties.magnetic_store_retention_period_in_days" }],
  google_logging_project_bucket_config: [{ path: "retention_days" }],
  google_storage_bucket: [{ path: "soft_delete_policy.retention_duration_seconds" }],
  azurerm_log_analytics_workspace: [{ path: "retention_in_days" }],
  azurerm_mysql_flexible_server: [{ path: "backup_retention_days" }],
  azurerm_postgresql_flexible_server: [{ path: "backup_retention_days" }],
};

/** What keeps earlier data within reach while `path` has the value `on`. */
const SAFEGUARDS: Record<string, { name: string; path: string; on: string | true } | undefined> = {
  aws_s3_bucket: { name: "versioning", path: "versioning.enabled", on: true },
  aws_s3_bucket_versioning: { name: "versioning", path: "versioning_configuration.status", on: "Enabled" },
  aws_efs_backup_policy: { name: "backups", path: "backup_policy.status", on: "ENABLED" },
  aws_dynamodb_table: { name: "point-in-time recovery", path: "point_in_time_recovery.enabled", on: true },
  google_storage_bucket: { name: "versioning", path: "versioning.enabled", on: true },
  google_sql_database_instance: { name: "backups", path: "settings.backup_configuration.enabled", on: true },
  azurerm_storage_account: { name: "versioning", path: "blob_properties.versioning_enabled", on: true },
};

/** A rule that deletes `what`, of all that meets the conditions in `scope`, once it is past `limit`. */
interface Expiry {
  readonly what: string;
  readonly scope: Readonly<Record<string, string>>;
  /** Lower deletes more. `NaN` is unknown. */
  readonly limit: number;
}

const EXPIRIES: Record<string, ((values: Values) => Expiry[]) | undefined> = {
  aws_s3_bucket_lifecycle_configuration: (values) =>
    get(values, "rule")
      .filter((rule) => !get(rule, "status").includes("Disabled"))
      .flatMap(bucketRule),
  aws_s3_bucket: (values) =>
    get(values, "lifecycle_rule")
      .filter((rule) => !get(rule, "enabled").includes(false))
      .flatMap(bucketRule),
  aws_dynamodb_table: (values) =>
    get(values, "ttl")
      .filter((ttl) => get(ttl, "enabled").includes(true))
      .map((ttl) => ({ what: "items", scope: scopeOf(get(ttl, "attribute_name")), limit: 0 })),
  aws_ecr_lifecycle_policy: ({ policy }) =>
    get(parseJson(policy), "rules.selection").flatMap((rule) => limitedBy(rule, "countNumber", "images")),
  google_storage_bucket: (values) =>
    get(values, "lifecycle_rule")
      .filter((rule) => get(rule, "action.type").includes("Delete"))
      .flatMap((rule) => get(rule, "condition").flatMap((each) => limitedBy(each, "age", "objects"))),
};

/** Types that are only a setting of another resource, with the attribute that holds its id. */
const SUBJECTS: Record<string, string | undefined> = {
  aws_s3_bucket_lifecycle_configuration: "bucket",
  aws_s3_bucket_versioning: "bucket",
  aws_efs_backup_policy: "file_system_id",
  aws_ecr_lifecycle_policy: "repository",
};

/**
 * Returns how a change discards data that stays where it is, as in "cuts retention_in_days from 90 to 1".
 * `all` are the changes of the whole plan. A value that is unknown counts only if nothing will plan it again.
 */
export function discards(change: Change, all: readonly Change[], isExact: boolean): string | undefined {
  const sides = change.mode === "managed" ? sidesOf(change, all) : undefined;
  if (!sides) return undefined;
  const { type } = change;
  const [before, after] = sides;
  const isLess = (next: number, old: number): boolean => next < old || (isExact && Number.isNaN(next));

  for (const { path, forever } of RETENTIONS[type] ?? []) {
    const [old = 0, next = old] = sides.map((side) => {
      const [value = forever] = get(side, path);
      return value === undefined ? undefined : value === forever ? Infinity : numberOf(value);
    });
    if (old > 0 && isLess(next, old)) return `cuts ${path} from ${amount(old)} to ${amount(next)}`;
  }

  const safeguard = SAFEGUARDS[type];
  if (safeguard) {
    const isOn = (value: Value): boolean => is(value, safeguard.on);
    const stays = get(after, safeguard.path).some((value) => isOn(value) || (!isExact && isHidden(value)));
    if (get(before, safeguard.path).some(isOn) && !stays) return `turns off ${safeguard.name}`;
  }

  const [old = [], next = []] = sides.map((side) => EXPIRIES[type]?.(side));
  for (const rule of next) {
    const limits = old.filter((each) => covers(each, rule)).map(({ limit }) => limit);
    if (limits.length === 0) return `starts to delete ${rule.what}`;
    if (isLess(rule.limit, Math.min(...limits))) return `deletes ${rule.what} sooner`;
  }
  return undefined;
}

/** Returns the settings before and after. Nothing where they govern no data that is there now and stays. */
function sidesOf(change: Change, all: readonly Change[]): [Values, Values] | undefined {
  const { type, action, before, after } = change;
  const key = SUBJECTS[type];
  if (key === undefined) return action === "update" && before && after ? [before, after] : undefined;
  if (action === "none" || action === "forget") return undefined;

  // What a replacement takes from its old subject is a safeguard, and what it brings to a new one an expiry.
  const subject = (type in SAFEGUARDS ? before : after)?.[key];
  if (!isText(subject)) return undefined;
  const comesOrGoes = all.some(
    (other) =>
      /^aws_(s3_bucket|efs_file_system|ecr_repository)$/.test(other.type) &&
      (isLost(other) || (other.action === "create" && other.importId === undefined)) &&
      [other.before?.id, other.after?.bucket, other.after?.name].includes(subject),
  );
  if (comesOrGoes) return undefined;
  // A setting that only gets another address is deleted at the one and created at the other.
  const side = (name: "before" | "after"): Values =>
    [change, ...all].find((other) => other.type === type && other[name]?.[key] === subject)?.[name] ?? {};
  return [side("before"), side("after")];
}

function bucketRule(rule: Value): Expiry[] {
  const scope = scopeOf(
    ["filter", "prefix", "tags"].flatMap((key) => get(rule, key).map((value) => ({ [key]: value }))),
  );
  const [versions] = get(rule, "noncurrent_version_expiration");
  const isSet = (value: Value): boolean => value !== 0;
  const limits = (what: string, values: readonly Value[], read = numberOf): Expiry[] =>
    values.filter(isSet).map((value) => ({ what, scope, limit: read(value) }));
  const keptVersions = get(versions, "newer_noncurrent_versions").filter((value) => !isHidden(value));
  return [
    ...limits("objects", get(rule, "expiration.days")),
    ...limits("objects by date", get(rule, "expiration.date"), (date) =>
      isText(date) ? Date.parse(date) : NaN,
    ),
    ...limits("old versions", [...get(versions, "noncurrent_days"), ...get(versions, "days")]),
    ...(versions === undefined
      ? []
      : [{ what: "old versions by count", scope, limit: numberOf(keptVersions[0] ?? 0) }]),
  ];
}

function limitedBy(rule: Value, key: string, what: string): Expiry[] {
  if (!isBlock(rule)) return [];
  const { [key]: limit, ...conditions } = rule;
  return [{ what, scope: scopeOf([conditions]), limit: numberOf(limit ?? 0) }];
}

/** Returns the conditions that are set, by name. S3 has three places for a prefix. */
function scopeOf(conditions: readonly Value[]): Expiry["scope"] {
  return Object.fromEntries(
    leaves(conditions)
      .filter(([, value]) => Boolean(value) && !isHidden(value))
      .map(([path, value]) => [
        path.replace(/^\[\d+\]\.?(filter\.(and\[0\]\.)?)?/, ""),
        isText(value) ? value : JSON.stringify(value),
      ]),
  );
}

/** Whether an earlier rule already reached all that a later one does. */
function covers(earlier: Expiry, later: Expiry): boolean {
  return (
    earlier.what === later.what &&
    Object.entries(earlier.scope).every(([name, value]) =>
      name === "prefix" ? later.scope[name]?.startsWith(value) : later.scope[name] === value,
    )
  );
}

const numberOf = (value: Value): number => (isHidden(value) ? NaN : Number(value));

const amount = (value: number): string =>
  Number.isNaN(value) ? "a value that is not known yet" : value === Infinity ? "no limit" : String(value);
