import { jsonText } from "../../support/json-text";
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
  /** `deployedMirrors`, as JSON. */
  readonly deployed: string;
}

// prettier-ignore
const PROGRAMS = [
  "deployed", "holds", "loss_reports", "manager_api", "overtake", "pending", "prune_orders", "rollbacks", "shared",
  "stale", "start_job", "status", "sync_requests",
];

export function renderManager(stage: Stage, wiring: ManagerWiring): Host {
  const shared = {
    records: recordsFolder(PATHS),
    pending: `${PATHS.tools}/pending`,
    prune: `${PATHS.tools}/prune`,
  };
  return renderHost(stage, wiring, {
    name: "manager",
    user: USERS.sync,
    packages: [],
    tasks: ["status", "requests"],
    programs: PROGRAMS,
    mounts: [{ path: PATHS.tools, accessPointId: wiring.toolsAccessPointId, mode: "rw" }],
    view: { release: tunasyncRelease(stage.tunasync, stage.manager), statusKey: STATUS_KEY },
    config: {
      "manager.conf": managerConfig(wiring.databaseHost),
      "assignment.json": jsonText(assignment(stage)),
      "mirrors.json": wiring.deployed,
      "paths.json": jsonText(shared),
    },
    readAtStart: [{ file: "manager.conf" }],
  });
}
