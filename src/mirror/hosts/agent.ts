import { jsonText } from "../../support/json-text";
import { METRICS_NAMESPACE, PATHS } from "./layout";

const LOGS = { boot: "/var/log/cloud-init-output.log", service: PATHS.serviceLog };

const SYNC_STREAMS = "sync";

/** The stream of a mirror's syncs, in its worker's log group. The agent appends the file's path to our name for it. */
export function syncLogStream(mirror: string): string {
  return `${SYNC_STREAMS}_${`${PATHS.shippedLogs}/${mirror}.log`.replaceAll("/", "_")}`;
}

/**
 * The CloudWatch agent's configuration. Every distinct set of dimensions is billed as a metric, so none names an
 * instance: a group has two metrics, however many hosts it goes through.
 */
export function agentConfig(group: string, logGroup: string, hasSyncs: boolean): string {
  const byGroup = { append_dimensions: { Group: group } };
  const files = Object.entries(LOGS).map(([stream, path]) => ({
    file_path: path,
    log_group_name: logGroup,
    log_stream_name: `${group}/{instance_id}/${stream}`,
  }));
  // A pattern, so that a new mirror needs no restart. Without the last key, the agent follows only the newest match.
  const syncs = {
    file_path: `${PATHS.shippedLogs}/*.log`,
    log_group_name: logGroup,
    log_stream_name: SYNC_STREAMS,
    publish_multi_logs: true,
  };
  const config = {
    agent: { metrics_collection_interval: 60, omit_hostname: true },
    metrics: {
      namespace: METRICS_NAMESPACE,
      metrics_collected: {
        mem: { measurement: ["used_percent"], ...byGroup },
        disk: { measurement: ["used_percent"], resources: ["/"], drop_device: true, ...byGroup },
      },
    },
    logs: { logs_collected: { files: { collect_list: hasSyncs ? [...files, syncs] : files } } },
  };
  return jsonText(config);
}
