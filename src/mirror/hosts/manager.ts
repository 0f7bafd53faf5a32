import { stringify } from "smol-toml";
import type { Stage } from "../site/model";
import { assignment } from "../tunasync/assignment";
import { renderHost, type Host, type Wiring } from "./host";
import { recordsFolder } from "../tunasync/jobs/job";
import { PATHS, PORTS, STATUS_KEY, USERS } from "./layout";
import { tunasyncRelease } from "../tunasync/release";

export interface ManagerWiring extends Wiring {
  readonly toolsAccessPointId: string;
  readonly databaseHost: string;
  readonly packageBucket: string;
}

function managerConfig(databaseHost: string): object {
  return {
    server: { addr: "0.0.0.0", port: PORTS.manager },
    files: { db_type: "redis", db_file: `rediss://${databaseHost}:${PORTS.database}/0` },
  };
}

export function renderManager(stage: Stage, wiring: ManagerWiring): Host {
  return renderHost(stage, wiring, {
    name: "manager",
    user: USERS.sync,
    packages: [],
    tasks: ["status", "requests"],
    programs: ["loss_reports", "manager_api", "stale", "status", "start_job", "sync_requests"],
    mounts: [{ path: PATHS.tools, accessPointId: wiring.toolsAccessPointId, mode: "rw" }],
    view: { release: tunasyncRelease(stage.tunasync, stage.manager), statusKey: STATUS_KEY },
    config: {
      "manager.conf": stringify(managerConfig(wiring.databaseHost)),
      "assignment.json": `${JSON.stringify(assignment(stage))}\n`,
      "paths.json": `${JSON.stringify({ records: recordsFolder(PATHS) })}\n`,
    },
    startupSettings: managerConfig(""),
  });
}
