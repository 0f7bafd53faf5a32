import type { Stage } from "../site/model";
import { renderHost, type Host, type Wiring } from "./host";
import { LINKLESS_MOUNT_OPTIONS, PATHS, PORTS, SERVER_HEALTH_PATH, USERS } from "./layout";
import { renderNginx } from "../nginx/config";

export interface ServerWiring extends Wiring {
  readonly mirrorsAccessPointId: string;
}

/**
 * Linux trusts what it has looked up in an NFS folder for as long as the folder's cached attributes, by default up to a
 * minute. With these, a replaced file is seen within a second, and that a name was missing is never remembered: an
 * index can't be seen before the new files that it names.
 */
const CACHE_OPTIONS = "lookupcache=positive,acdirmin=1,acdirmax=1";

export function renderServer(stage: Stage, wiring: ServerWiring): Host {
  return renderHost(stage, wiring, {
    name: "server",
    user: USERS.serve,
    packages: ["nginx"],
    tasks: [],
    programs: [],
    readAtStart: [],
    mounts: [{ path: PATHS.mirrors, accessPointId: wiring.mirrorsAccessPointId, mode: "ro" }],
    view: {
      cacheOptions: CACHE_OPTIONS,
      linklessOptions: LINKLESS_MOUNT_OPTIONS,
      healthUrl: `http://127.0.0.1:${PORTS.server}${SERVER_HEALTH_PATH}`,
    },
    config: renderNginx(stage, {
      root: PATHS.mirrors,
      linklessRoot: PATHS.linkless,
      address: "0.0.0.0",
      port: PORTS.server,
      configFolder: PATHS.config,
      runFolder: PATHS.run,
    }),
  });
}
