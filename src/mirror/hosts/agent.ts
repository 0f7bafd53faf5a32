import { METRICS_NAMESPACE, PATHS } from "./layout";

const LOGS = { boot: "/var/log/cloud-init-output.log", service: PATHS.serviceLog };

/**
 * The CloudWatch agent's configuration. Every distinct set of dimensions is billed as a metric, so none names an
 * instance: a group has two metrics, however many hosts it goes through.
 */
export function agentConfig(group: string, logGroup: string): string {
  const byGroup = { append_dimensions: { Group: group } };
  const config = {
    agent: { metrics_collection_interval: 60, omit_hostname: true },
    metrics: {
      namespace: METRICS_NAMESPACE,
      metrics_collected: {
        mem: { measurement: ["used_percent"], ...byGroup },
        disk: { measurement: ["used_percent"], resources: ["/"], drop_device: true, ...byGroup },
      },
    },
    logs: {
      logs_collected: {
        files: {
          collect_list: Object.entries(LOGS).map(([stream, path]) => ({
            file_path: path,
            log_group_name: logGroup,
            log_stream_name: `${group}/{instance_id}/${stream}`,
          })),
        },
      },
    },
  };
  return `${JSON.stringify(config, null, 2)}\n`;
}
