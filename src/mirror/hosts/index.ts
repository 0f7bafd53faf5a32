export { mirrorsOfWorker } from "../tunasync/assignment";
export type { Host, Wiring } from "./host";
export * from "./layout";
export { renderManager } from "./manager";
export { renderNginx } from "../nginx/config";
export { renderServer } from "./server";
export { renderWorker } from "./worker";
