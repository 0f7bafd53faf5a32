// What goes into tunasync's manager.conf and worker.conf.
import { stringify } from "smol-toml";
import { PATHS, PORTS } from "../hosts/layout";
import type { Stage } from "../site/model";

export const WORKER_CONFIG = "worker.conf";

export function managerConfig(databaseHost: string): string {
  return stringify({
    server: { addr: "0.0.0.0", port: PORTS.manager },
    files: { db_type: "redis", db_file: `rediss://${databaseHost}:${PORTS.database}/0` },
  });
}

/** `mirrors` are the worker's `[[mirrors]]` tables. They come last, and are all that tunasync reloads. */
export function workerConfig(
  stage: Stage,
  name: string,
  managerHost: string,
  mirrors: readonly object[],
): string {
  return stringify({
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
    manager: { api_base: `http://${managerHost}` },
    ...(mirrors.length > 0 && { mirrors }),
  });
}
