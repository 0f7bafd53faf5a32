export type { Host, Wiring } from "./host";
export * from "./layout";
export { CODE, MANIFEST, manifestOf } from "./manifest";
export { renderManager } from "./manager";
export { renderServer } from "./server";
export { renderWorker } from "./worker";
