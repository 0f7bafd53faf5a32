// What goes into tunasync's manager.conf and worker.conf.
import { stringify } from "smol-toml";
import { PATHS, PORTS } from "../hosts/layout";
import type { Stage } from "../site/model";

export interface TunasyncConfig {
  readonly text: string;
  /** The settings that tunasync reads only when it starts, less the addresses that AWS assigns. */
  readonly startupSettings: object;
}

export function managerConfig(databaseHost: string): TunasyncConfig {
  const settings = (host: string): object => ({
    server: { addr: "0.0.0.0", port: PORTS.manager },
    files: { db_type: "redis", db_file: `rediss://${host}:${PORTS.database}/0` },
  });
  return { text: stringify(settings(databaseHost)), startupSettings: settings("") };
}

/** `mirrors` are the worker's `[[mirrors]]` tables. */
export function workerConfig(
  stage: Stage,
  name: string,
  managerHost: string,
  mirrors: readonly object[],
): TunasyncConfig {
  const startupSettings = {
    global: {
      name,
      mirror_dir: PATHS.mirrors,
      // tunasync prunes logs by prefix, so in a shared folder debian would prune those of debian-security.
      log_dir: `${PATHS.jobLogs}/{{.Name}}`,
      // Left unset, these two mean "never sync" and "sync every five seconds".
      concurrent: stage.workers.concurrent,
      interval: 24 * 60,
    },
    // On even while no mirror has an image, so that adding one replaces no host.
    docker: { enable: true },
  };
  const text = stringify({
    ...startupSettings,
    manager: { api_base: `http://${managerHost}` },
    ...(mirrors.length > 0 && { mirrors }),
  });
  return { text, startupSettings };
}
