import { jsonText } from "../../support/json-text";
import type { Stage } from "../site/model";
import { mirrorsOfWorker, renamesOf, workerName } from "../tunasync/assignment";
import { WORKER_CONFIG, workerConfig } from "../tunasync/config";
import { renderHost, type Host, type Wiring } from "./host";
import { renderJobs, wrapperFiles } from "../tunasync/jobs";
import { PATHS, USERS } from "./layout";
import { tunasyncRelease } from "../tunasync/release";

export interface WorkerWiring extends Wiring {
  readonly toolsAccessPointId: string;
  readonly mirrorsAccessPointId: string;
  readonly managerHost: string;
  readonly packageBucket: string;
}

/** Workers are counted from 1. */
export function renderWorker(stage: Stage, worker: number, wiring: WorkerWiring): Host {
  const name = workerName(worker);
  const jobs = renderJobs(stage, worker, { packageBucket: wiring.packageBucket });
  const config = workerConfig(stage, name, wiring.managerHost, jobs.tables);
  const renames = renamesOf(mirrorsOfWorker(stage, worker));
  return renderHost(stage, wiring, {
    name: "worker",
    user: USERS.sync,
    packages: ["docker", "git", "openssh-clients", "rsync", "zstd"],
    tasks: ["register"],
    programs: ["check_worker", "flat_toml", "manager_api", "register"],
    mounts: [
      { path: PATHS.tools, accessPointId: wiring.toolsAccessPointId, mode: "rw" },
      { path: PATHS.mirrors, accessPointId: wiring.mirrorsAccessPointId, mode: "rw" },
    ],
    view: { name, prunes: worker === 1, release: tunasyncRelease(stage.tunasync, stage.workers) },
    config: { ...jobs.files, [WORKER_CONFIG]: config, "renames.json": jsonText(renames) },
    readAtStart: [{ file: WORKER_CONFIG, before: "[[mirrors]]" }],
    code: Object.fromEntries(wrapperFiles()),
  });
}
