export { mirrorsOfWorker } from "../tunasync/assignment";
export type { Host, Wiring } from "./host";
export {
  BOOT_HOOK,
  LINKLESS_MOUNT_OPTIONS,
  MAILBOX,
  METRICS_NAMESPACE,
  PORTS,
  SERVER_HEALTH_PATH,
  STATUS_KEY,
  USERS,
} from "./layout";
export { renderManager } from "./manager";
export { renderNginx } from "../nginx/config";
export { renderServer } from "./server";
export { renderWorker } from "./worker";
