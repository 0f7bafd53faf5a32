import type { Stage } from "../site/model";
import { renderHost, type Host, type Wiring } from "./host";
import { LINKLESS_MOUNT_OPTIONS, PATHS, PORTS, SERVER_HEALTH_PATH, USERS } from "./layout";
import { renderNginx } from "../nginx/config";

export interface ServerWiring extends Wiring {
  readonly mirrorsAccessPointId: string;
}

export function renderServer(stage: Stage, wiring: ServerWiring): Host {
  return renderHost(stage, wiring, {
    name: "server",
    user: USERS.serve,
    packages: ["nginx"],
    tasks: [],
    programs: [],
    mounts: [{ path: PATHS.mirrors, accessPointId: wiring.mirrorsAccessPointId, mode: "ro" }],
    view: {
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
