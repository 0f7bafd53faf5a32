import type { Stage } from "../site/model";
import { assignment } from "../tunasync/assignment";
import { managerConfig } from "../tunasync/config";
import { renderHost, type Host, type Wiring } from "./host";
import { recordsFolder } from "../tunasync/jobs/job";
import { PATHS, STATUS_KEY, USERS } from "./layout";
import { tunasyncRelease } from "../tunasync/release";

export interface ManagerWiring extends Wiring {
  readonly toolsAccessPointId: string;
  readonly databaseHost: string;
  readonly packageBucket: string;
}

export function renderManager(stage: Stage, wiring: ManagerWiring): Host {
  const config = managerConfig(wiring.databaseHost);
  return renderHost(stage, wiring, {
    name: "manager",
    user: USERS.sync,
    packages: [],
    tasks: ["status", "requests"],
    programs: ["loss_reports", "manager_api", "stale", "status", "start_job", "sync_requests"],
    mounts: [{ path: PATHS.tools, accessPointId: wiring.toolsAccessPointId, mode: "rw" }],
    view: { release: tunasyncRelease(stage.tunasync, stage.manager), statusKey: STATUS_KEY },
    config: {
      "manager.conf": config.text,
      "assignment.json": `${JSON.stringify(assignment(stage))}\n`,
      "paths.json": `${JSON.stringify({ records: recordsFolder(PATHS) })}\n`,
    },
    startupSettings: config.startupSettings,
  });
}
